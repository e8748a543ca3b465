#include "vm/jdk/boot.h"
#include "vm/launcher/command.h"
#include "vm/runtime/signals.h"
#include <stdio.h>

int main(int argc, char **argv) {
    static Command command;
    Error error;
    signals_offer_thread();
    if (command_parse(&command, (const char *const *)argv + (argc > 0), &error) &&
        space_reserve(vm_options.max_heap, &error) && boot_open_jdk(&error) &&
        snapshot_start(&command.settings.snapshot, &error) && boot_prepare(&error) &&
        thread_start_main(command_run, &command, &error))
        signals_serve();
    fprintf(stderr, "Error: %s\n", error.message);
    return EXIT_FAILURE;
}
