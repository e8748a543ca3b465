#include "vm/launcher/home.h"
#include "vm/runtime/signals.h"
#include "vm/runtime/thread.h"
#include <stdio.h>
#include <sys/auxv.h>

int main(int argc, char **argv) {
    static Command command;
    Error error;
    signals_offer_thread();
    if (home_parse_command(&command, (const char *)getauxval(AT_EXECFN), (const char *const *)argv + (argc > 0),
                           &error) &&
        settings_prepare_vm(&command.settings, &error) && thread_start_main(command_run, &command, &error))
        signals_serve();
    fprintf(stderr, "Error: %s\n", error.message);
    return EXIT_FAILURE;
}
