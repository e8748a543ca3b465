#include "vm/options.h"

VmOptions vm_options;

const char *options_property(const char *key) {
    for (size_t i = vm_options.properties.count; i-- > 0;)
        if (!strcmp(vm_options.properties.items[i].key, key)) return vm_options.properties.items[i].value;
    return NULL;
}
