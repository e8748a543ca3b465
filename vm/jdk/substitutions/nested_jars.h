/* A loader's search through the jars that are nested in a Spring Boot jar. */
#pragma once
#include "vm/core/threads/native.h"

/* Replaces getResource and findResource of URLClassPath.Loader. */
NativeFunction nested_jar_search;

/* An agent has changed `cls`, or a debugger is to see it run. If a search runs through it, none is cut short from now
 * on. */
void nested_jars_give_way(const Class *cls);
