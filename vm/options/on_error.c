#include "vm/options/on_error.h"
#include "base/text.h"
#include "options.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL "/bin/sh"

bool on_error_expand(const char *text, size_t length, char expanded[PATH_MAX]) {
    int used = 0;
    *expanded = '\0';
    for (const char *at = text, *const end = text + length; at < end && used < PATH_MAX; at++) {
        const bool is_escape = *at == '%' && at + 1 < end && strchr("p%", at[1]);
        at += is_escape;
        used += is_escape && *at == 'p' ? snprintf(expanded + used, PATH_MAX - used, "%d", getpid())
                                        : snprintf(expanded + used, PATH_MAX - used, "%c", *at);
    }
    if (used >= PATH_MAX) errno = ENAMETOOLONG;
    return used < PATH_MAX;
}

static bool run(char *command) {
    text_print(STDOUT_FILENO, "#   Executing " SHELL " -c \"%s\"...\n", command);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    errno = posix_spawn(&child, SHELL, NULL, &attributes, (char *[]){"sh", "-c", command, NULL}, environ);
    if (errno) return false;
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return true;
}

void on_error_run(const char *flag, const char *commands) {
    if (!commands) return;
    text_print(STDOUT_FILENO, "# -XX:%s=\"%s\"\n", flag, commands);
    for (const char *at = commands; *(at += strspn(at, " ;\n"));) {
        const size_t length = strcspn(at, ";\n");
        char command[PATH_MAX];
        if (!on_error_expand(at, length, command) || !run(command))
            text_print(STDOUT_FILENO, "#   Cannot run a command of -XX:%s: %m\n", flag);
        at += length;
    }
}

int on_error_open_file(void) {
    const char *const name = vm_options.crash_file;
    if (!name) return -1;
    char path[PATH_MAX];
    const int file =
        on_error_expand(name, strlen(name), path) ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        text_print(STDERR_FILENO, "\nCannot write the report to %s: %m\n", name);
    else
        text_print(STDERR_FILENO, "\nThis report is also saved as %s\n", path);
    return file;
}
