#include "vm/core/threads/debugging.h"

bool vm_is_debugged;
