#include "vm/options.h"
#include "base/text.h"

VmOptions vm_options;

const char *options_property(const char *key) {
    for (size_t i = vm_options.properties.count; i-- > 0;)
        if (!strcmp(vm_options.properties.items[i].key, key)) return vm_options.properties.items[i].value;
    return NULL;
}

bool options_run_jar(void) {
    const char *command = options_property("sun.java.command"), *jar = vm_options.class_path;
    return command && jar && *jar && text_starts_with(command, jar) && strchr(" ", command[strlen(jar)]);
}
