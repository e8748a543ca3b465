/* Taking a stored class of the JDK away. The JDK's own classes link to each other without guards, and so does their
 * code, which makes this slow: it visits every class and all compiled code. Nothing here collects garbage or runs Java.
 */
#pragma once
#include "vm/classes/withdraw.h"

/* Drops every link to a withdrawn class, and the code that has one. None of that code may be running, and neither may
 * any other thread. */
void unlink_withdrawn(void);

/* Withdraws `cls` and its dependents and unlinks them, while the program runs. Changes nothing and gives false if it
 * has thawed, or if running code has a link to one of them, as a compiled frame cannot be left at a call. */
bool unlink_while_running(Thread *t, Class *cls);

/* Gives CLASS_CORE to every class that is loaded now. */
void unlink_mark_core(void);
