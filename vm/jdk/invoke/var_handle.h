/* The direct path for VarHandle accesses. */
#pragma once
#include "vm/jdk/invoke/site.h"

/* A static method that takes the handle and the arguments of the access that `linker` stands for. It goes straight to
 * the library's implementation for the one kind of handle that the types suggest, and calls `linker` for any other.
 * Returns `linker` itself if they suggest none, and NULL as a spin function may. Touches no Java object. */
Method *var_handle_stand_in(const Site *site, Class *var_handle_class, Method *linker);
