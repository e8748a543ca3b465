/* The process's signals: faults, the ones that Java handles, and the thread dump. */
#pragma once
#include "vm/types.h"

/* Installs the fault handlers and survives SIGPIPE and SIGXFSZ. Before any Java runs. */
void signals_install(void);
/* Starts the thread that calls Signal.dispatch. Part of boot. */
bool signals_start_dispatcher(Thread *t);
