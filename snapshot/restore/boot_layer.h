/* Checking stored classes against the modules of this run. Only the library can tell which modules a module path gives,
 * so this comes after the boot layer is made. */
#pragma once
#include "types.h"

/* Whether a patch could come to shadow the class while the program runs. */
bool boot_layer_may_patch(const Class *cls);

/* Withdraws each class that the boot layer might not give: its module is absent, another file or may be patched, or a
 * module has taken its package. */
void boot_layer_withdraw_misfits(Thread *t);
