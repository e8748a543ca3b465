#include "vm/core/agent_events.h"

uint64_t agent_events;
