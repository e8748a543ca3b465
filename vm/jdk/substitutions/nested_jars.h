/* A loader's search through the jars that are nested in a Spring Boot jar. */
#pragma once
#include "vm/core/threads/native.h"

/* Replaces getResource and findResource of URLClassPath.Loader. */
NativeFunction nested_jar_search;

/* Whether a miss in a nested jar runs through `cls`, one of the handler's classes or its superclass. */
bool nested_jars_involve(const Class *cls);
