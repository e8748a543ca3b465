/* What lets the JDK's tools find the process and talk to it. Until one does, there is no socket and no listener. */
#pragma once
#include "types.h"

/* Starts the thread that keeps the counter file. A launcher puts this off, as the shortest runs need no such file. */
void attach_advertise(void);
/* From now on tools are served. Part of boot. Leaves no exception. */
void attach_allow(Thread *t);
/* For the signal dispatcher, at SIGQUIT: starts the listener if a tool has asked for it, and else dumps the threads. */
void attach_answer_quit(Thread *t);
