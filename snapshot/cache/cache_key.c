#include "snapshot/cache/cache_key.h"
#include "options.h"
#include "snapshot/cache/cache.h"
#include "snapshot/file/identity.h"
#include "snapshot/file/installation.h"
#include <errno.h>
#include <xxhash.h>

enum { SHORTEST_SERIAL_NUMBER = 6 };

static uint64_t add_text(uint64_t key, const char *text) { return XXH3_64bits_withSeed(text, strlen(text), key); }

/* Machines with different processors may share a home folder. */
static uint32_t platform_key(uint64_t options) {
    return (uint32_t)add_text(add_text(options ^ stored_code_cpu_features(), installation_folder()),
                              vm_options.java_home);
}

/* Build tools start their forks from temporary files, whose names differ in a long number from run to run. */
static void drop_serial_numbers(char *text) {
    for (size_t digits; *text; text += digits < SHORTEST_SERIAL_NUMBER ? digits ?: 1 : 0) {
        digits = strspn(text, "0123456789");
        if (digits >= SHORTEST_SERIAL_NUMBER) memmove(text, text + digits, strlen(text + digits) + 1);
    }
}

/* Only in the file's own name: folders that differ in a number hold different programs. */
static uint64_t add_entry(uint64_t key, const char *entry) {
    char *path = *entry == '/' ? NULL : realpath(*entry ? entry : ".", NULL);
    if (!path) path = memory_format("%s", entry);
    if (strstr(basename(path), ".jar")) drop_serial_numbers(basename(path));
    key = add_text(key, path);
    free(path);
    return key;
}

static uint64_t add_path(uint64_t key, const char *path) {
    char *const entries = memory_format("%s", path);
    for (char *rest = entries; rest;) key = add_entry(key, strsep(&rest, ":"));
    free(entries);
    return key;
}

/* An agent changes which classes there are. Its options mostly name files and ports, which differ from run to run. */
static uint64_t add_agent(uint64_t key, const AgentOption *agent) {
    const char *file = !strcmp(agent->name, "instrument") && agent->options ? agent->options : agent->name;
    char *path = memory_format("%.*s", (int)strcspn(file, "="), file);
    drop_serial_numbers(basename(path));
    key = add_text(key, basename(path));
    free(path);
    return key;
}

char *cache_key_title(void) {
    const char *command = options_property("sun.java.command");
    if (!command) return memory_format("%s", program_invocation_short_name);
    if (!options_run_jar()) return memory_format("%.*s", (int)strcspn(command, " "), command);
    char *title = memory_format("%s", basename(vm_options.class_path));
    drop_serial_numbers(title);
    return title;
}

char *cache_key_program_path(Error *error) {
    const char *command = options_property("sun.java.command");
    if (!command && options_property("sun.java.launcher")) {
        error_set(error, ERR_SNAPSHOT, "the command runs no program");
        return NULL;
    }
    char *title = cache_key_title();
    uint64_t key = add_text(0, title);
    /* An empty class path is the working directory, which holds no code of a module or of a host. */
    if (*vm_options.class_path || (command && !strchr(title, '/'))) key = add_path(key, vm_options.class_path);
    const char *module_path = options_property("jdk.module.path");
    if (module_path) key = add_path(key, module_path);
    for (size_t i = 0; i < vm_options.agents.count; i++) key = add_agent(key, &vm_options.agents.items[i]);
    char *path =
        cache_path(basename(title), (CacheKey){platform_key(identity_of_run(false).options), (uint32_t)key}, error);
    free(title);
    return path;
}

char *cache_key_default_path(Error *error) { return cache_path("default", (CacheKey){platform_key(0), 0}, error); }
