/* Ending the process after a fault or an abort that nobody claims. */
#pragma once
#include <signal.h>

/* For a signal handler: writes a report on stderr, and aborts. */
_Noreturn void crash_report(int number, siginfo_t *info, void *context);
/* For a fault handler to call first. If this thread is writing the report, it goes on with the next section. */
void crash_resume_report(void);
/* Aborts with no report. */
_Noreturn void crash_abort(void);
/* A host's function to call just before the abort. */
void crash_set_abort_hook(void (*hook)(void));
