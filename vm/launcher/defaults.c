/* Filling in what the options left open: the JDK, the heap's size, and the properties that the VM supplies. */
#include "base/space.h"
#include "jimage.h"
#include "vm/jdk/natives/boot.h"
#include "vm/launcher/home.h"
#include "vm/launcher/machine.h"
#include "vm/launcher/settings.h"
#include "vm/options/release.h"
#include <stdio.h>

#define SYSTEM_LIBRARY_PATH                                                                                 \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" \
    "/usr/lib/jni:/lib:/usr/lib"

enum { MIN_HEAP = 2 * SPACE_MB, MIN_DEFAULT_HEAP = 8 * SPACE_MB };
/* Up to this size HotSpot gives the heap MinRAMPercentage of the memory, and beyond it MaxRAMPercentage. */
enum { SMALL_HEAP = 96 * SPACE_MB / 10 * 13 };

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

static size_t at_most(size_t size, size_t limit) { return size < limit ? size : limit; }
static size_t at_least(size_t size, size_t floor) { return size > floor ? size : floor; }

static size_t heap_share(size_t memory, double percent) {
    const double share = (double)memory * percent / 100;
    return share < (double)SPACE_MAX_HEAP ? (size_t)share : SPACE_MAX_HEAP;
}

static size_t default_max_heap(size_t memory) {
    size_t size = heap_share(memory, vm_options.min_ram_percent);
    if (size >= SMALL_HEAP) size = at_least(heap_share(memory, vm_options.max_ram_percent), SMALL_HEAP);
    if (vm_options.default_heap_limit) size = at_most(size, vm_options.default_heap_limit);
    return at_least(at_least(at_most(size, machine_heap_room()), MIN_DEFAULT_HEAP), vm_options.initial_heap);
}

static bool size_heap(size_t memory, Error *error) {
    const char *const option = vm_options.max_heap ? "-Xmx" : "-Xms";
    if (!vm_options.max_heap) vm_options.max_heap = default_max_heap(memory);
    if (vm_options.max_heap < MIN_HEAP)
        return error_set(error, ERR_USAGE, "Too small maximum heap: -Xmx needs at least 2m");
    if (vm_options.initial_heap > vm_options.max_heap)
        return error_set(error, ERR_USAGE, "Initial heap size set to a larger value than the maximum heap size");
    if (vm_options.max_heap > SPACE_MAX_HEAP)
        options_warn("%s asks for %zu MB, and is lowered to the %zu MB that Thaw's heap can hold", option,
                     vm_options.max_heap / SPACE_MB, SPACE_MAX_HEAP / SPACE_MB);
    vm_options.max_heap = ALIGN_UP(at_most(vm_options.max_heap, SPACE_MAX_HEAP), MIN_HEAP);
    if (!vm_options.initial_heap) vm_options.initial_heap = heap_share(memory, vm_options.initial_ram_percent);
    vm_options.initial_heap = at_most(vm_options.initial_heap, vm_options.max_heap);
    return true;
}

static bool fit_machine(Error *error) {
    const Machine whole = machine_measure();
    Machine machine = whole;
    if (!vm_options.ignore_cgroups) machine_apply_own_cgroups(&machine);
    vm_options.is_contained = machine.memory < whole.memory || machine.processors < whole.processors;
    if (vm_options.processor_count <= 0) vm_options.processor_count = machine.processors;
    return size_heap(vm_options.max_ram ? vm_options.max_ram : machine.memory, error);
}

static bool size_stack(Error *error) {
    if (!vm_options.stack_size) vm_options.stack_size = DEFAULT_STACK_SIZE;
    if (vm_options.stack_size >= MIN_STACK_SIZE) return true;
    /* Scripts that probe for the least size read HotSpot's stdout. */
    printf("\nThe Java thread stack size specified is too small. Specify at least %dk\n", MIN_STACK_SIZE / 1024);
    return error_set(error, ERR_USAGE, "Invalid thread stack size: -Xss needs at least %dk", MIN_STACK_SIZE / 1024);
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
    settings_set_property("java.vm.name", VM_NAME);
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
        return error_set(error, ERR_USAGE, "%s", settings->unrecognized);
    if (hotspot_collectors_selected() > 1) return error_set(error, ERR_USAGE, "Multiple garbage collectors selected");
    if (snapshot->automatic && (snapshot->restore || snapshot->write))
        return error_set(error, ERR_USAGE, "-Xsnapshot=FILE cannot be combined with -Xsnapshot:restore or :write");
    if (snapshot->reproducible && snapshot->keeps_profile)
        return error_set(error, ERR_USAGE, "-Xsnapshot:reproducible cannot be combined with -Xsnapshot:profile");
    return true;
}

static bool apply_stored_options(Settings *settings, Error *error) {
    const Bytes stored = jimage_find("java.base", "jdk/internal/vm/options", "");
    if (!stored.data) return true;
    char *const text = memory_format("%.*s", (int)stored.length, stored.data);
    const bool applied = settings_apply_text(settings, FLAG_FROM_IMAGE, "the run-time image's options", text, error);
    free(text);
    jimage_release(stored);
    return applied;
}

/* They are not among the VM's arguments, which programs pass on to JVMs that may be HotSpot. */
static bool apply_own_variable(Settings *settings, Error *error) {
    static const char name[] = "THAW_OPTIONS";
    const char *const text = secure_getenv(name);
    const size_t argument_count = vm_options.vm_arguments.count;
    if (text && !settings_apply_text(settings, FLAG_FROM_ENVIRONMENT, name, text, error))
        return error_wrap(error, "%s", name);
    vm_options.vm_arguments.count = argument_count;
    return true;
}

bool settings_find_jdk(Settings *settings, Error *error) {
    return home_find(settings, error) && check_release(&settings->java_version, error);
}

bool settings_begin(Settings *settings, Error *error) {
    settings->origin = FLAG_FROM_COMMAND_LINE;
    if (!settings_find_jdk(settings, error)) return false;
    settings->snapshot.cached_unasked = home_is_own(settings);
    return boot_open_jdk(error) && apply_stored_options(settings, error) && apply_own_variable(settings, error) &&
           settings_apply_variable(settings, "JAVA_TOOL_OPTIONS", error);
}

bool settings_finish(Settings *settings, Error *error) {
    if (!check_combination(settings, error) || !fit_machine(error) || !size_stack(error)) return false;
    if (settings->has_reserved_property)
        options_warn("Ignoring system property options whose names match the '-Djdk.module.*'. names that are reserved "
                     "for internal use.");
    if (!hotspot_log_finish(settings, error)) return false;
    hotspot_flags_finish();
    default_property("java.home", settings->java_home);
    supply_properties(settings->java_version);
    return true;
}
