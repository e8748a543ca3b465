/* A loader's search for a class or resource, which passes over the jars whose filters exclude the name. */
#pragma once
#include "vm/core/threads/native.h"

/* Replaces getResource and findResource of URLClassPath. */
NativeFunction class_path_search;
