/* Carrying a command out. The JDK's LauncherHelper finds the main class and owns the texts of its errors. */
#include "base/prefault.h"
#include "base/text.h"
#include "version.h"
#include "vm/api/jni/library.h"
#include "vm/api/jvmti/agents.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/management/gc_log.h"
#include "vm/jdk/natives/boot.h"
#include "vm/jdk/natives/main_method.h"
#include "vm/jdk/substitutions/substitutions.h"
#include "vm/launcher/command.h"
#include "vm/launcher/machine.h"
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#define HELPER(t, name, descriptor) KNOWN_METHOD(t, "sun/launcher/LauncherHelper", name, descriptor)

/* Decodes a word of the command line as the locale says. Every locale agrees on ASCII. */
static Ref platform_string(Thread *t, const char *text) {
    if (text_is_ascii(text)) return string_new(t, text);
    const Ref bytes = array_from_bytes(t, text, strlen(text));
    Value string;
    return bytes && call_direct(t, HELPER(t, "makePlatformString", "(Z[B)Ljava/lang/String;"),
                                ARGS({.i = true}, {.ref = bytes}), &string)
               ? string.ref
               : 0;
}

static Ref platform_strings(Thread *t, const Arguments *words) {
    const Ref array = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/String;"), (int32_t)words->count);
    for (size_t i = 0; array && i < words->count; i++) {
        const Ref string = platform_string(t, words->items[i]);
        if (!string) return 0;
        array_store_ref(array, (int32_t)i, string);
    }
    return array;
}

static bool show_settings(Thread *t, const char *option) {
    const Ref text = platform_string(t, option);
    return text && call_direct(t, HELPER(t, "showSettings", "(ZLjava/lang/String;JJJ)V"),
                               ARGS({.i = true}, {.ref = text}, {.j = (int64_t)vm_options.initial_heap},
                                    {.j = (int64_t)vm_options.max_heap}, {.j = (int64_t)vm_options.stack_size}),
                               NULL);
}

/* Scripts search all of what -version prints for Java's version, so only --version has Thaw's own, and last. */
static bool show_version(Thread *t, bool to_stdout) {
    if (!call_direct(t, KNOWN_METHOD(t, "java/lang/VersionProps", "print", "(Z)V"), ARGS({.i = !to_stdout}), NULL))
        return false;
    if (to_stdout) dprintf(STDOUT_FILENO, "Thaw " THAW_VERSION "\n");
    return true;
}

static bool show_full_version(Thread *t, const Command *command) {
    const Ref key = string_new(t, "java.runtime.version");
    Value property;
    if (!key ||
        !call_direct(t, KNOWN_METHOD(t, "java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"),
                     ARGS({.ref = key}), &property))
        return false;
    char *const version = string_to_utf8(property.ref);
    if (command->action == ACTION_INTERNAL_VERSION)
        dprintf(STDOUT_FILENO, VM_NAME " (%s) for linux-amd64 JRE (%s), built with C compiler " __VERSION__ "\n",
                command->settings.java_version, version);
    else if (command->to_stdout)
        dprintf(STDOUT_FILENO, "openjdk %s\n", version);
    else
        dprintf(STDERR_FILENO, "openjdk full version \"%s\"\n", version);
    free(version);
    return true;
}

static bool describe_module(Thread *t, const char *name) {
    const Ref text = platform_string(t, name);
    return text && call_direct(t, HELPER(t, "describeModule", "(Ljava/lang/String;)V"), ARGS({.ref = text}), NULL);
}

static bool run_main(Thread *t, const Command *command) {
    const Ref target = platform_string(t, command->target);
    Value mirror;
    if (!target || !call_direct(t, HELPER(t, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;"),
                                ARGS({.i = true}, {.i = command->mode}, {.ref = target}), &mirror)) {
        /* Odd words, but the ones that users search for. The exception follows. */
        fputs("Error: A JNI error has occurred, please check your installation and try again\n", stderr);
        return false;
    }
    boot_end_phase("main class");
    if (command->action == ACTION_DRY_RUN) return true;
    const Ref arguments = platform_strings(t, &command->arguments);
    return arguments && main_method_call(t, mirror_class(mirror.ref), arguments);
}

static bool perform(Thread *t, const Command *command) {
    if (command->action == ACTION_FULL_VERSION || command->action == ACTION_INTERNAL_VERSION)
        return show_full_version(t, command);
    if (command->show_settings && !show_settings(t, command->show_settings)) return false;
    if (command->action == ACTION_VERSION) return show_version(t, command->to_stdout);
    if (command->show_version && !show_version(t, command->to_stdout)) return false;
    switch (command->action) {
    case ACTION_LIST_MODULES: return call_direct(t, HELPER(t, "listModules", "()V"), NULL, NULL);
    case ACTION_DESCRIBE_MODULE: return describe_module(t, command->described_module);
    case ACTION_VALIDATE_MODULES: return true; /* The module system checked them as it came up. */
    case ACTION_HELP:
    case ACTION_EXTRA_HELP: command_print_help(command); return true;
    default:
        if (command->mode) return run_main(t, command);
        command_print_help(command);
        return false;
    }
}

bool settings_prepare_vm(Settings *settings, Error *error) {
    settings_add_agent_module(settings);
    if (vm_options.agents.count) agents_load(); /* They may change the class path, which a snapshot depends on. */
    if (vm_options.processor_count > 1) prefault_enable();
    const size_t addresses =
        MAX(vm_options.max_heap, MIN(gc_wanted_addresses(vm_options.max_heap), machine_heap_room()));
    return space_reserve(addresses, error) && snapshot_start(&settings->snapshot, error) && boot_prepare(error) &&
           gc_log_open(error) && library_load_java(error);
}

void command_run(Thread *t, void *command) {
    command_show_splash(command);
    if (!boot_java(t)) _exit(EXIT_FAILURE);
    const char *const module_log = ((const Command *)command)->settings.module_log;
    if (module_log) module_log_write_at_exit(module_log);
    if (vm_options.verbose_substitutions) substitutions_report();
    boot_shut_down(t, perform(t, command) ? EXIT_SUCCESS : EXIT_FAILURE);
}
