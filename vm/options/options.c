#include "options.h"
#include "base/space.h"
#include "base/text.h"
#include "gc.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* HotSpot's, but for the code area. */
#define DEFAULTS                                                                                                 \
    {                                                                                                            \
        .soft_millis_per_free_mb = 1000, .max_ram_percent = 25, .min_ram_percent = 50, .integer_cache_max = 128, \
        .pause_goal_millis = GC_DEFAULT_PAUSE_MILLIS, .contended_padding = 128, .max_trace_depth = 1024,         \
        .code_area_size = SPACE_STORED_CODE - SPACE_JIT_CODE                                                     \
    }

const VmOptions vm_default_options = DEFAULTS;
VmOptions vm_options = DEFAULTS;

void options_warn(const char *format, ...) {
    if (vm_options.no_warnings) return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(vm_options.warns_on_stdout ? STDOUT_FILENO : STDERR_FILENO, VM_NAME " warning: %s\n", text);
}

const char *options_property(const char *key) {
    for (size_t i = vm_options.properties.count; i-- > 0;)
        if (!strcmp(vm_options.properties.items[i].key, key)) return vm_options.properties.items[i].value;
    return NULL;
}

void options_change_property(const char *key, const char *value) {
    VEC_PUSH(&vm_options.properties, (Property){key, value});
    vm_options.class_path = options_property("java.class.path");
}

bool options_run_jar(void) {
    const char *command = options_property("sun.java.command"), *jar = vm_options.class_path;
    return command && jar && *jar && text_starts_with(command, jar) && strchr(" ", command[strlen(jar)]);
}
