#include "vm/compiler/jit.h"
#include "vm/launcher/home.h"
#include "vm/runtime/signals.h"
#include "vm/runtime/thread.h"
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MICROS_BEFORE_SAMPLING = 8000 };

/* The first thread runs no Java. It puts off sampling, whose own thread the shortest runs can do without. */
static _Noreturn void serve(void) {
    usleep(MICROS_BEFORE_SAMPLING);
    jit_start_sampling();
    signals_serve();
}

int main(int argc, char **argv) {
    static Command command;
    Error error;
    signals_offer_thread();
    if (home_parse_command(&command, (const char *)getauxval(AT_EXECFN), (const char *const *)argv + (argc > 0),
                           &error) &&
        settings_prepare_vm(&command.settings, &error) && thread_start_main(command_run, &command, &error))
        serve();
    fprintf(stderr, "Error: %s\n", error.message);
    return EXIT_FAILURE;
}
