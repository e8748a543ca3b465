/* The tags that an environment has put on objects. They neither keep an object alive nor pin it. */
#pragma once
#include "vm/api/jvmti/env.h"

/* The caller is running. Zero stands for no tag. */
jlong tag_get(const AgentEnv *agent, Ref object);
void tag_set(AgentEnv *agent, Ref object, jlong tag);

/* Returns once each ObjectFree that is due has been sent. */
void tags_flush_freed(Thread *t);
/* For DisposeEnvironment. */
void tags_release(AgentEnv *agent);
