/* Loading agents, and taking them through the VM's life. */
#pragma once
#include "base/error.h"
#include "vm/core/agent_events.h"

/* Loads the agents that the options name, and calls each one's Agent_OnLoad, before there is any thread, class or
 * symbol. Like HotSpot, it ends the process if one fails. */
void agents_load(void);

/* For the attach listener, on a running thread: loads a library, or with "instrument" a jar, and gives the result of
 * its Agent_OnAttach in `status`. `options` may be NULL. False, with HotSpot's words, if it could not be called. */
bool agent_attach(Thread *t, const char *library, bool is_path, const char *options, int *status, Error *error);

/* Moves on to the phase that begins at `stage`, and sends its events. */
void agents_reach(Thread *t, AgentStage stage);
/* GetEnv, for a version that is not JNI's. */
int agents_get_env(void **env, int version);
/* For a running thread that is no longer alive. */
void agents_forget_thread(Thread *t);
