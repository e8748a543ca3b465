/* Loading agents, and taking them through the VM's life. */
#pragma once
#include "base/error.h"
#include "gc.h"
#include "vm/core/agent_events.h"

/* Loads the agents that the options name, and calls each one's Agent_OnLoad, before there is any thread, class or
 * symbol. Like HotSpot, it ends the process if one fails. */
void agents_load(void);

/* For the attach listener, on a running thread: loads a library, or with "instrument" a jar, and gives the result of
 * its Agent_OnAttach in `status`. `options` may be NULL. False, with HotSpot's words, if it could not be called. */
bool agent_attach(Thread *t, const char *library, bool is_path, const char *options, int *status, Error *error);
/* Adds a module of the JDK that the program's graph may lack. False means that an exception is pending. */
bool agents_load_module(Thread *t, const char *name);

/* Moves on to the phase that begins at `stage`, and sends its events. */
void agents_reach(Thread *t, AgentStage stage);
/* GetEnv, for a version that is not JNI's. */
int agents_get_env(void **env, int version);
/* For a running thread that is no longer alive. */
void agents_forget_thread(Thread *t);

/* Sends DataDumpRequest. */
void agents_request_data_dump(Thread *t);

/* For the collector: after marking, after moving objects, and at each end of a pause. */
void agents_sweep_tags(GcKind kind);
void agents_move_tags(void);
void agents_visit_young_tagged(RefVisitor *visitor);
void agents_note_pause(AgentEvent event);

/* These three may run Java and collect garbage. The first takes a new object that is whole, and keeps it in place. The
 * second takes the message of an OutOfMemoryError that is about to be thrown. The third gives the code to bind. */
void agents_note_allocation(Thread *t, Ref object, bool is_clone);
void agents_note_exhaustion(Thread *t, const char *message);
void *agents_note_binding(Thread *t, const Method *method, void *code);

/* An agent may put a prefix before a native method's name, and give the old name to a wrapper. These lead from one to
 * the other, or give NULL. */
const Method *agents_wrapper_of(const Method *native);
const Method *agents_wrapped_by(const Method *wrapper);
/* A function of the first loaded agent that has it, or NULL. */
void *agents_find_function(const char *name);
