#include "process.h"
#include "base/clock.h"
#include "relay.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned time_limit;
static volatile sig_atomic_t running_child, interrupted, timed_out;

void stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verrx(2, format, arguments);
}

static void end_child(int signal) {
    *(signal == SIGALRM ? &timed_out : &interrupted) = true;
    if (running_child) kill(running_child, SIGKILL);
}

void process_set_up(unsigned time_limit_seconds) {
    time_limit = time_limit_seconds;
    const struct sigaction action = {.sa_handler = end_child, .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL); /* As under nohup. */
}

void process_stop_if_interrupted(void) {
    if (interrupted) stop("interrupted");
}

void process_drop_java_options(void) {
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "THAW_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) unsetenv(names[i]);
}

double now_milliseconds(void) { return clock_millis(CLOCK_MONOTONIC); }

/* Opens the file here, so that the child's time does not include it. */
static int redirect(posix_spawn_file_actions_t *actions, int stream, const char *path, int flags) {
    const int file = open(path, flags | O_CLOEXEC, 0600);
    if (file < 0) stop("cannot open %s: %m", path);
    posix_spawn_file_actions_adddup2(actions, file, stream);
    return file;
}

static Usage spawn_and_wait(char *const *argv, const posix_spawn_file_actions_t *actions, Relay *relay) {
    pid_t child;
    int status;
    struct rusage resources;
    timed_out = false;
    alarm(time_limit);
    const double start = now_milliseconds();
    errno = posix_spawnp(&child, argv[0], actions, NULL, argv, environ);
    if (errno) stop("cannot run %s: %m", argv[0]);
    running_child = child;
    if (interrupted) kill(child, SIGKILL);
    const double arrival = relay ? relay_follow(relay, child) : 0;
    if (wait4(child, &status, 0, &resources) < 0) stop("cannot wait for %s: %m", argv[0]);
    const double end = now_milliseconds();
    running_child = 0;
    alarm(0);
    process_stop_if_interrupted();
    return (Usage){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), end - start, resources.ru_maxrss,
                   timed_out, arrival ? arrival - start : 0};
}

Usage process_run(Command command) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, command.folder);
    const int files[] = {
        redirect(&actions, STDIN_FILENO, "/dev/null", O_RDONLY),
        redirect(&actions, STDOUT_FILENO, command.stdout_path, O_WRONLY | O_CREAT | O_TRUNC),
        redirect(&actions, STDERR_FILENO, command.stderr_path, O_WRONLY | O_CREAT | O_TRUNC),
    };
    Relay *relay = command.awaited_line ? relay_open(&actions, files[STDOUT_FILENO], command.awaited_line) : NULL;
    VEC_PUSH(&command.words, NULL);
    const Usage usage = spawn_and_wait((char *const *)command.words.items, &actions, relay);
    for (size_t i = 0; i < COUNT_OF(files); i++) close(files[i]);
    posix_spawn_file_actions_destroy(&actions);
    free(command.words.items);
    return usage;
}
