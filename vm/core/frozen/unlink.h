/* Taking a stored class of the JDK away. The JDK's own classes link to each other without guards, and so does their
 * code, which makes this slow: it visits every class and all compiled code. Nothing here collects garbage or runs Java.
 */
#pragma once
#include "frozen.h"

/* Withdraws `cls` and its dependents and unlinks them, while the program runs. Changes nothing and gives false if it
 * would have been loaded by now without a snapshot: it has thawed, is a core class, or is named by a call site in use.
 */
bool unlink_while_running(Thread *t, Class *cls);

/* Gives CLASS_CORE to every class that is loaded now. */
void unlink_mark_core(void);
