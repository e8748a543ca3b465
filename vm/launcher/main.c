#include "vm/api/attach/attach.h"
#include "vm/core/threads/signals.h"
#include "vm/core/threads/thread.h"
#include "vm/launcher/home.h"
#include "vm/tiering/jit.h"
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MICROS_BEFORE_SAMPLING = 8000 };

/* The first thread runs no Java. It puts off sampling and the counter file, whose threads the shortest runs can do
 * without. */
static _Noreturn void serve(void) {
    usleep(MICROS_BEFORE_SAMPLING);
    jit_start_sampling();
    attach_advertise();
    signals_serve();
}

/* The path that Thaw was started by. For a script, the kernel names the script, and puts the words of its first line
 * before it. */
static const char *program_path(int argc, char **argv) {
    const char *const executed = (const char *)getauxval(AT_EXECFN);
    for (int i = 1; i < argc && i <= 2; i++)
        if (!strcmp(argv[i], executed)) return argv[0];
    return executed;
}

int main(int argc, char **argv) {
    static Command command;
    Error error;
    signals_offer_thread();
    if (home_parse_command(&command, program_path(argc, argv), (const char *const *)argv + (argc > 0), &error) &&
        settings_prepare_vm(&command.settings, &error) && thread_start_main(command_run, &command, &error))
        serve();
    fprintf(stderr, "Error: %s\n", error.message);
    if (error.kind == ERR_USAGE) fputs("Error: Could not create the Java Virtual Machine.\n", stderr);
    return EXIT_FAILURE;
}
