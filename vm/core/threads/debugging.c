#include "vm/core/threads/debugging.h"

bool vm_is_debugged, vm_has_agents;
