/* What agents learn of the classes that are loaded, and where they have the loaders look. */
#pragma once
#include "vm/core/agent_events.h"

/* Sends ClassLoad or ClassPrepare. It runs the agents' callbacks, and so Java, and may collect garbage. */
void post_class_event(Thread *t, AgentEvent event, Class *cls);
