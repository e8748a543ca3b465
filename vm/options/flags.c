#include "base/lock.h"
#include "base/space.h"
#include "gc.h"
#include "options.h"
#include "vm/options/release.h"
#include "vm/options/table.h"
#include <ctype.h>
#include <errno.h>

typedef enum {
    AS_BOOL,
    AS_NEGATED_BOOL,
    AS_INT32,
    AS_INT64,
    AS_SIZE,
    AS_KILOBYTES,
    AS_PERCENT,
    AS_TEXT,
    AS_FACT
} Storage;

typedef struct {
    const char *name;
    Storage storage;
    uint16_t offset;  /* In VmOptions. */
    int64_t min, max; /* Equal for no range. A fact's value is `min`. */
} Binding;

#define MEMBER(storage, Type, member) storage, _Generic(vm_options.member, Type : offsetof(VmOptions, member))
#define SWITCH(member) MEMBER(AS_BOOL, bool, member), 0, 0
#define NEGATED(member) MEMBER(AS_NEGATED_BOOL, bool, member), 0, 0
#define NUMBER(member, min, max) MEMBER(AS_INT32, int32_t, member), min, max
#define SIZE(member) MEMBER(AS_SIZE, size_t, member), 0, 0
#define PERCENT(member) MEMBER(AS_PERCENT, double, member), 0, 100
#define TEXT(member) MEMBER(AS_TEXT, const char *, member), 0, 0
#define FACT(value) AS_FACT, 0, value, 0

static const Binding bindings[] = {
    {"MaxHeapSize", SIZE(max_heap)},
    {"InitialHeapSize", SIZE(initial_heap)},
    {"ErgoHeapSizeLimit", SIZE(default_heap_limit)},
    {"MaxRAM", SIZE(max_ram)},
    {"MaxRAMPercentage", PERCENT(max_ram_percent)},
    {"MinRAMPercentage", PERCENT(min_ram_percent)},
    {"InitialRAMPercentage", PERCENT(initial_ram_percent)},
    {"MaxMetaspaceSize", SIZE(max_class_space)},
    {"MaxDirectMemorySize", SIZE(max_direct_memory)},
    {"ThreadStackSize", MEMBER(AS_KILOBYTES, size_t, stack_size), 0, MAX_STACK_SIZE / 1024},
    {"ActiveProcessorCount", NUMBER(processor_count, INT32_MIN, INT32_MAX)},
    {"UseContainerSupport", NEGATED(ignore_cgroups)},
    {"MaxFDLimit", NEGATED(keeps_file_limit)},
    {"DisableExplicitGC", SWITCH(ignore_explicit_gc)},
    {"ExplicitGCInvokesConcurrent", SWITCH(explicit_gc_is_concurrent)},
    {"AlwaysPreTouch", SWITCH(pretouches_heap)},
    {"MaxGCPauseMillis", SIZE(pause_goal_millis)},
    {"SoftRefLRUPolicyMSPerMB", MEMBER(AS_INT64, int64_t, soft_millis_per_free_mb), 0,
     INT64_MAX / (SPACE_MAX_HEAP / SPACE_MB)},
    {"AutoBoxCacheMax", NUMBER(integer_cache_max, 0, INT32_MAX)},
    {"RelaxAccessControlCheck", SWITCH(relaxes_access)},
    {"EnableContended", NEGATED(ignore_contended)},
    {"RestrictContended", NEGATED(contended_anywhere)},
    {"ContendedPaddingWidth", NUMBER(contended_padding, 0, 8192)},
    {"MaxJavaStackTraceDepth", NUMBER(max_trace_depth, 0, INT32_MAX / 2)},
    {"StackTraceInThrowable", NEGATED(omit_stack_traces)},
    {"ShowCarrierFrames", SWITCH(show_carrier_frames)},
    {"ShowHiddenFrames", SWITCH(show_hidden_frames)},
    {"ShowCodeDetailsInExceptionMessages", NEGATED(plain_null_pointer_messages)},
    {"ExitOnOutOfMemoryError", SWITCH(exit_on_out_of_memory)},
    {"CrashOnOutOfMemoryError", SWITCH(crash_on_out_of_memory)},
    {"HeapDumpOnOutOfMemoryError", SWITCH(heap_dump_on_out_of_memory)},
    {"OnOutOfMemoryError", TEXT(out_of_memory_commands)},
    {"OnError", TEXT(crash_commands)},
    {"ErrorFile", TEXT(crash_file)},
    {"CreateCoredumpOnCrash", NEGATED(no_core_dump)},
    {"ReduceSignalUsage", SWITCH(reduce_signal_usage)},
    {"AllowUserSignalHandlers", SWITCH(allow_user_signal_handlers)},
    {"UseSignalChaining", NEGATED(no_signal_chaining)},
    {"RestoreMXCSROnJNICalls", SWITCH(restore_mxcsr)},
    {"UsePerfData", NEGATED(no_counters)},
    {"ManagementServer", SWITCH(management_agent)},
    {"EnableDynamicAgentLoading", NEGATED(refuses_late_agents)},
    {"AllowRedefinitionToAddDeleteMethods", SWITCH(redefinition_adds_methods)},
    {"BackgroundCompilation", NEGATED(compile_in_foreground)},
    {"ReservedCodeCacheSize", SIZE(code_area_size)},
    {"DumpPerfMapAtExit", SWITCH(perf_map)},
    {"PrintWarnings", NEGATED(no_warnings)},
    {"DisplayVMOutputToStdout", SWITCH(warns_on_stdout)},
    {"DisplayVMOutputToStderr", SWITCH(output_on_stderr)},
    /* Libraries work out the sizes of objects from these, or look for a compiler to hand their code to. */
    {"ObjectAlignmentInBytes", FACT(GC_GRANULE)},
    {"UseCompressedOops", FACT(true)},
    {"UseCompressedClassPointers", FACT(true)},
    {"UseCompactObjectHeaders", FACT(false)},
    {"CompactStrings", FACT(true)},
    {"EnableJVMCI", FACT(false)},
    {"UseJVMCICompiler", FACT(false)},
};

typedef struct {
    char name[FLAG_NAME_SIZE];
    FlagOrigin origin;
    FlagValue value; /* As it was given. A binding has the one that counts. */
} Change;

static VEC(Change) changes; /* The last of each flag. */
static MUTEX(RANK_INNERMOST) changes_lock;

static bool is_in_release(const char *releases) { return strstr(releases, vm_release->name); }

static bool names_include(const char *names, const char *name) {
    const size_t length = strlen(name);
    if (!length || strchr(name, ' ')) return false;
    for (const char *at = names; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

/* `name` ends with a space or a zero. */
static Flag flag_in(const FlagGroup *group, const char *name) {
    Flag flag = {.type = group->type, .kind = group->kind};
    const size_t length = strcspn(name, " ");
    ASSERT(length < sizeof flag.name, "the name of the flag %s is too long", name);
    memcpy(flag.name, name, length);
    return flag;
}

bool flag_find(const char *name, Flag *flag) {
    for (const FlagGroup *group = flag_groups; group->names; group++) {
        if (!is_in_release(group->releases) || !names_include(group->names, name)) continue;
        *flag = flag_in(group, name);
        return true;
    }
    return false;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Flag *)a)->name, ((const Flag *)b)->name);
}

FlagList flags_list(void) {
    FlagList flags = {0};
    for (const FlagGroup *group = flag_groups; group->names; group++)
        for (const char *at = group->names; at[1] && is_in_release(group->releases); at = strchr(at + 1, ' '))
            VEC_PUSH(&flags, flag_in(group, at + 1));
    if (flags.count) qsort(flags.items, flags.count, sizeof *flags.items, compare_names);
    return flags;
}

FlagStanding flag_standing(const char *name, const char **since) {
    for (const FlagNotice *notice = flag_notices; notice->names; notice++) {
        if (!is_in_release(notice->releases) || !names_include(notice->names, name)) continue;
        *since = notice->since;
        return notice->standing;
    }
    return FLAG_CURRENT;
}

const char *flag_missing_unlock(const Flag *flag) {
    const char *const unlock = flag->kind == FLAG_DIAGNOSTIC     ? "UnlockDiagnosticVMOptions"
                               : flag->kind == FLAG_EXPERIMENTAL ? "UnlockExperimentalVMOptions"
                                                                 : NULL;
    return unlock && strcmp(unlock, flag->name) != 0 && !flag_is_on(unlock) ? unlock : NULL;
}

static Change *find_change(const char *name) {
    ASSERT_LOCKED_LAST(&changes_lock);
    for (size_t i = 0; i < changes.count; i++)
        if (!strcmp(changes.items[i].name, name)) return &changes.items[i];
    return NULL;
}

static Change last_change(const char *name) {
    mutex_lock(&changes_lock);
    const Change last = *(find_change(name) ?: &(Change){0});
    mutex_unlock(&changes_lock);
    return last;
}

static void record(const char *name, FlagOrigin origin, FlagValue value) {
    Change change = {.origin = origin, .value = value};
    snprintf(change.name, sizeof change.name, "%s", name);
    mutex_lock(&changes_lock);
    *(find_change(name) ?: VEC_EXTEND(&changes, 1)) = change;
    mutex_unlock(&changes_lock);
}

void flag_note_origin(const char *name, FlagOrigin origin) { record(name, origin, (FlagValue){0}); }
FlagOrigin flag_origin(const char *name) { return last_change(name).origin; }
bool flag_is_on(const char *name) { return last_change(name).value.number; }
const char *flag_given_text(const char *name) { return last_change(name).value.text; }

static const Binding *binding_of(const Flag *flag) {
    for (const Binding *binding = bindings; binding < bindings + COUNT_OF(bindings); binding++)
        if (!strcmp(binding->name, flag->name)) return binding;
    return NULL;
}

static FlagValue load(const Binding *binding, const VmOptions *options) {
    const void *const member = (const char *)options + binding->offset;
    switch (binding->storage) {
    case AS_BOOL: return (FlagValue){.number = *(const bool *)member};
    case AS_NEGATED_BOOL: return (FlagValue){.number = !*(const bool *)member};
    case AS_INT32: return (FlagValue){.number = *(const int32_t *)member};
    case AS_INT64:
    case AS_SIZE: return (FlagValue){.number = *(const int64_t *)member};
    case AS_KILOBYTES: return (FlagValue){.number = (int64_t)(*(const size_t *)member / 1024)};
    case AS_PERCENT: return (FlagValue){.real = *(const double *)member};
    case AS_TEXT: return (FlagValue){.text = *(const char *const *)member};
    default: return (FlagValue){.number = binding->min};
    }
}

static void store(const Binding *binding, FlagValue value) {
    void *const member = (char *)&vm_options + binding->offset;
    switch (binding->storage) {
    case AS_BOOL: *(bool *)member = value.number; break;
    case AS_NEGATED_BOOL: *(bool *)member = !value.number; break;
    case AS_INT32: *(int32_t *)member = (int32_t)value.number; break;
    case AS_INT64:
    case AS_SIZE: *(int64_t *)member = value.number; break;
    case AS_KILOBYTES: *(size_t *)member = (size_t)value.number * 1024; break;
    case AS_PERCENT: *(double *)member = value.real; break;
    case AS_TEXT: *(const char **)member = value.text; break;
    case AS_FACT: break;
    }
}

FlagValue flag_value(const Flag *flag) {
    const Binding *const binding = binding_of(flag);
    return binding ? load(binding, &vm_options) : last_change(flag->name).value;
}

FlagValue flag_default(const Flag *flag) {
    const Binding *const binding = binding_of(flag);
    return binding ? load(binding, &vm_default_options) : (FlagValue){0};
}

static bool is_in_range(const Binding *binding, FlagValue value) {
    if (binding->storage == AS_PERCENT) return value.real >= (double)binding->min && value.real <= (double)binding->max;
    return binding->min >= binding->max || binding->storage == AS_FACT ||
           (value.number >= binding->min && value.number <= binding->max);
}

bool flag_set(const Flag *flag, FlagValue value, FlagOrigin origin, Error *error) {
    const Binding *const binding = binding_of(flag);
    if (binding && !is_in_range(binding, value))
        return error_set(error, ERR_USAGE, "%s is outside the allowed range [ %ld ... %ld ]", flag->name, binding->min,
                         binding->max);
    if (binding) store(binding, value);
    record(flag->name, origin, value);
    return true;
}

bool flag_parse_size(const char *text, size_t *size) {
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)*text)) return false;
    char *rest;
    errno = 0;
    *size = strtoul(text, &rest, tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (errno || !*rest) return !errno;
    const char *const unit = strchr(units, tolower((unsigned char)*rest));
    return unit && !rest[1] && !__builtin_mul_overflow(*size, (size_t)1 << 10 * (unit - units + 1), size);
}

static bool parse_integer(FlagType type, const char *text, int64_t *number) {
#define AS_LIMITS(name, label, min, max) [FLAG_##name] = {-(uint64_t)(min), max},
    static const struct { uint64_t below_zero, above_zero; } limits[] = {FLAG_TYPES(AS_LIMITS)};
    const bool is_negative = *text == '-';
    size_t magnitude;
    if (!flag_parse_size(text + is_negative, &magnitude)) return false;
    *number = (int64_t)(is_negative ? -magnitude : magnitude);
    return magnitude <= (is_negative ? limits[type].below_zero : limits[type].above_zero);
}

static bool parse_real(const char *text, double *real) {
    char *rest;
    *real = strtod(text, &rest);
    if (rest != text && !*rest) return !isspace((unsigned char)*text) && __builtin_isfinite(*real);
    size_t count;
    if (!flag_parse_size(text, &count)) return false;
    *real = (double)count;
    return true;
}

bool flag_parse(const Flag *flag, const char *text, FlagValue *value) {
    ASSERT(flag->type != FLAG_BOOL, "%s is a switch", flag->name);
    if (flag->type == FLAG_DOUBLE) return parse_real(text, &value->real);
    if (!flag_holds_text(flag)) return parse_integer(flag->type, text, &value->number);
    value->text = *text ? text : NULL;
    return true;
}
