/* Taking a stored class of the JDK away. The JDK's own classes link to each other without guards, and so does their
 * code, which makes this slow: it visits every class and all compiled code. Nothing here collects garbage or runs Java.
 */
#pragma once
#include "frozen.h"

/* Withdraws a frozen class while the program runs, and unlinks it if it is the JDK's. The dependents of any other go
 * when they would thaw. Changes nothing and gives false if the class has thawed or is a core class. Nor may a
 * definition of the program's own have a name that a call site in use has loaded as far as Java knows; but the class
 * `is_replaced` if that very load gives another. */
bool withdraw_while_running(Thread *t, Class *cls, bool is_replaced);

typedef bool ClassTest(Class *cls);
/* Withdraws and unlinks each frozen class that the VM has made, that has a loader and that passes the test. */
void withdraw_made_classes(Thread *t, ClassTest *is_outdated);

/* Gives CLASS_CORE to every class that is loaded now. */
void unlink_mark_core(void);
