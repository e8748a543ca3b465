/* Redefined classes are stored as they were defined, and their versions beside them, for a later run to adopt. */
#pragma once
#include "base/error.h"

/* Undoes every redefinition, in the forked writer. Withdraws the versions that are not to be stored, or all of them. */
bool versions_put_aside(bool drops_all, Error *error);
