/* Checking stored classes against the modules of this run. Only the library can tell which modules a module path gives,
 * so this comes after the boot layer is made. */
#pragma once
#include "vm/types.h"

/* Withdraws each class that the boot layer would not give: its module is absent or another file, or a module has taken
 * its package. */
void boot_layer_withdraw_misfits(Thread *t);
