/* Putting a snapshot's frozen classes and code in place. It patches nothing and does no work for each class. */
#pragma once
#include "snapshot/format.h"

/* Call before anything is put in class space. A failure gives the cause, and leaves the VM as it was. */
bool snapshot_restore(const char *path, bool check_owner, Error *error);
