/* Filling in what the options left open: the JDK, the heap's size, and the properties that the VM supplies. */
#include "space.h"
#include "vm/launcher/home.h"
#include "vm/launcher/machine.h"
#include "vm/launcher/settings.h"
#include "vm/release.h"

#define SYSTEM_LIBRARY_PATH                                                                                 \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" \
    "/usr/lib/jni:/lib:/usr/lib"

enum { MIN_HEAP = 2 * SPACE_MB, MIN_DEFAULT_HEAP = 8 * SPACE_MB, DEFAULT_RAM_PERCENT = 25 };

/* The JAVA_VERSION in the JDK's `release` file, or NULL. */
static const char *read_java_version(const char *home, Error *error) {
    static const char key[] = "JAVA_VERSION=\"";
    char *const path = memory_format("%s/release", home), text[4096];
    const bool readable =
        machine_read_file(path, text, sizeof text) || error_from_errno(error, "%s is no JDK: %s", home, path);
    free(path);
    if (!readable) return NULL;
    const char *const line = strstr(text, key), *const version = line ? line + strlen(key) : "unknown";
    return memory_format("%.*s", (int)strcspn(version, "\"\n"), version);
}

static bool check_release(const char **version, Error *error) {
    const char *const home = vm_options.java_home;
    if (!(*version = read_java_version(vm_options.java_home, error))) return error_wrap(error, "JAVA_HOME");
    return release_choose(*version) ||
           error_set(error, ERR_USAGE, "the JDK at %s is version %s: set JAVA_HOME to a JDK " RELEASES_IN_WORDS, home,
                     *version);
}

static size_t default_max_heap(const Settings *settings, size_t memory) {
    const double percent = settings->max_ram_percent ? settings->max_ram_percent : DEFAULT_RAM_PERCENT;
    const double share = (double)(settings->max_ram ? settings->max_ram : memory) * percent / 100;
    size_t size = share < (double)SPACE_MAX_HEAP ? (size_t)share : SPACE_MAX_HEAP;
    const size_t room = machine_heap_room();
    if (size > room) size = room;
    if (size < MIN_DEFAULT_HEAP) size = MIN_DEFAULT_HEAP;
    return size < vm_options.initial_heap ? vm_options.initial_heap : size;
}

static bool fit_machine(const Settings *settings, Error *error) {
    const Machine whole = machine_measure();
    Machine machine = whole;
    if (!settings->ignore_cgroups) machine_apply_own_cgroups(&machine);
    vm_options.is_contained = machine.memory < whole.memory || machine.processors < whole.processors;
    if (!vm_options.processor_count) vm_options.processor_count = machine.processors;
    const char *const option = vm_options.max_heap ? "-Xmx" : "-Xms";
    if (!vm_options.max_heap) vm_options.max_heap = default_max_heap(settings, machine.memory);
    if (vm_options.max_heap > SPACE_MAX_HEAP)
        return error_set(error, ERR_USAGE, "%s asks for %zu MB, and Thaw's heap holds at most %zu MB", option,
                         vm_options.max_heap / SPACE_MB, SPACE_MAX_HEAP / SPACE_MB);
    if (vm_options.max_heap < MIN_HEAP)
        return error_set(error, ERR_USAGE, "Too small maximum heap: -Xmx needs at least 2m");
    if (vm_options.initial_heap > vm_options.max_heap)
        return error_set(error, ERR_USAGE,
                         "Initial heap size (-Xms) set to a larger value than the maximum heap size (-Xmx)");
    vm_options.max_heap = ALIGN_UP(vm_options.max_heap, MIN_HEAP);
    return true;
}

static void default_property(const char *key, const char *value) {
    if (!options_property(key)) settings_set_property(key, value);
}

static void supply_properties(const char *java_version) {
    static const char *const modes[] = {
        [MODE_MIXED] = "mixed mode", [MODE_INTERPRET] = "interpreted mode", [MODE_COMPILE] = "compiled mode"};
    const char *const libraries = secure_getenv("LD_LIBRARY_PATH");
    default_property("java.class.path", "");
    default_property("java.library.path",
                     libraries ? memory_format("%s:" SYSTEM_LIBRARY_PATH, libraries) : SYSTEM_LIBRARY_PATH);
    default_property("sun.boot.library.path", memory_format("%s/lib", vm_options.java_home));
    settings_set_property("java.vm.name", "Thaw");
    settings_set_property("java.vm.vendor", "The Thaw project");
    settings_set_property("java.vm.version", java_version); /* Programs parse it as the Java release. */
    settings_set_property("java.vm.info", modes[vm_options.mode]);
    settings_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    settings_set_property("java.vm.specification.vendor", "Oracle Corporation");
    settings_set_property("java.vm.specification.version", vm_release->name);
    if (vm_options.mode != MODE_INTERPRET) settings_set_property("sun.management.compiler", "Thaw compiler");
    settings_set_property("jdk.debug", ASSERTIONS_ON ? "fastdebug" : "release");
    vm_options.class_path = options_property("java.class.path");
}

static bool check_combination(const Settings *settings, Error *error) {
    const SnapshotOptions *const snapshot = &settings->snapshot;
    if (settings->unrecognized && !settings->ignore_unrecognized)
        return error_set(error, ERR_USAGE, "Unrecognized VM option '%s'", settings->unrecognized);
    if (snapshot->automatic && (snapshot->restore || snapshot->write))
        return error_set(error, ERR_USAGE, "-Xsnapshot=FILE cannot be combined with -Xsnapshot:restore or :write");
    if (snapshot->reproducible && snapshot->keeps_profile)
        return error_set(error, ERR_USAGE, "-Xsnapshot:reproducible cannot be combined with -Xsnapshot:profile");
    return true;
}

bool settings_finish(Settings *settings, Error *error) {
    const char *java_version = NULL;
    if (!check_combination(settings, error) || !home_find(settings, error) || !check_release(&java_version, error) ||
        !fit_machine(settings, error))
        return false;
    if (!vm_options.stack_size) vm_options.stack_size = DEFAULT_STACK_SIZE;
    default_property("java.home", settings->java_home);
    supply_properties(java_version);
    return true;
}
