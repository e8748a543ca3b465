/* Finding the stored classes that today's class path would no longer give. */
#pragma once
#include "snapshot/class_path.h"

/* Tells the VM where each stored entry of the class path is today, and withdraws the classes that have changed, gone or
 * are now shadowed. The snapshot must be in place. False, with the first cause, if there were any. */
bool stale_withdraw(const SnapshotRoots *roots, Error *error);
