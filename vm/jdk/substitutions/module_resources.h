/* The replacement for a built-in loader's search of all its modules, for a resource that is in none of their packages.
 */
#pragma once
#include "vm/core/threads/native.h"

NativeFunction module_resources_search;
/* Leaves all searches to the bytecode from now on. */
void module_resources_turn_off(void);
