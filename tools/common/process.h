/* Running and timing one child process. */
#pragma once
#include "words.h"

typedef struct {
    Words words;             /* The program, then its arguments. */
    const char *folder;      /* Where it runs. */
    const char *stdout_path; /* Both outputs go to files, so that no reader competes with the child. */
    const char *stderr_path;
    const char *awaited_line; /* If set, stdout passes through a pipe, to time the first line that starts so. */
} Command;

typedef struct {
    int status; /* As a shell gives it: 128 plus the number of a fatal signal. */
    double milliseconds;
    long peak_rss_kb; /* Linux starts it from the peak of this process, which must therefore stay small. */
    bool timed_out;
    double awaited_milliseconds; /* Until the awaited line arrived; 0 if it did not. */
} Usage;

/* Prints the message and exits with status 2. */
_Noreturn void stop(const char *format, ...) PRINTF_LIKE(1);

/* Call first. A child that runs longer than this is killed. 0 is no limit. SIGINT, SIGTERM, SIGHUP and
 * SIGPIPE end the child and then call exit. */
void process_set_up(unsigned time_limit_seconds);
/* For long work that runs no child. */
void process_stop_if_interrupted(void);
/* Takes the variables that give a JVM options out of the environment. */
void process_drop_java_options(void);

/* On the monotonic clock. */
double now_milliseconds(void);

/* Runs the command with no input and waits for it. Releases command.words. */
Usage process_run(Command command);
