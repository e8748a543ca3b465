/* Options that start with -XX:. vm/options/ has the flags themselves, and this the syntax, the files of options, and
 * the flags that stand for something else. The messages are HotSpot's, which scripts look for. */
#include "vm/launcher/argfile.h"
#include "vm/launcher/settings.h"
#include <stdio.h>
#include <unistd.h>

enum { SHORTEST_PAUSE_GOAL = 1 };

/* Their value may follow a colon, or be absent. */
#define RECORDER_FLAGS "StartFlightRecording FlightRecorderOptions"

/* Deprecated names, each with the flag that it sets. */
static const struct {
    const char *old_name, *name;
} aliases[] = {{"CreateMinidumpOnCrash", "CreateCoredumpOnCrash"}, {"DefaultMaxRAMFraction", "MaxRAMFraction"}};

/* Whoever turns one of these on waits for something that will not come. */
static const struct {
    const char *names, *reason;
    bool is_refused;
} absent_features[] = {
    {RECORDER_FLAGS, "Thaw has no Flight Recorder", false},
    {"DumpSharedSpaces", "use -Xsnapshot:write=FILE instead", true},
    {"EnableJVMCI EnableJVMCIProduct UseJVMCICompiler UseGraalJIT", "Thaw has no compiler interface", false},
    {"HeapDumpBeforeFullGC HeapDumpAfterFullGC", "Thaw dumps the heap only on request or when it is full", false},
    {"AllocateHeapAt", "Thaw's heap is always in anonymous memory", false},
    {"PreserveAllAnnotations", "Thaw keeps only the annotations that are visible at run time", false},
    {"AbortVMOnException SelfDestructTimer PauseAtStartup WhiteBoxAPI",
     "Thaw lacks HotSpot's means of debugging itself", false},
};

/* The parts of "+Name", "-Name", "Name=value" or "Name:=value". */
typedef struct {
    const char *whole; /* Without the sign. */
    char sign;         /* Or zero. */
    char name[FLAG_NAME_SIZE];
    const char *rest;
} Word;

static Word split_word(const char *text) {
    Word word = {.sign = *text == '+' || *text == '-' ? *text : '\0'};
    word.whole = text + (word.sign != '\0');
    word.rest = word.whole + strcspn(word.whole, "=:");
    snprintf(word.name, sizeof word.name, "%.*s", (int)(word.rest - word.whole), word.whole);
    return word;
}

/* Warns of a flag that is deprecated or obsolete, and renames an alias. False if it is obsolete. */
static bool check_standing(Word *word) {
    const char *since = NULL;
    const FlagStanding standing = flag_standing(word->name, &since);
    if (standing == FLAG_OBSOLETE) options_warn("Ignoring option %s; support was removed in %s", word->name, since);
    if (standing != FLAG_DEPRECATED) return standing == FLAG_CURRENT;
    const char *successor = NULL;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (!strcmp(aliases[i].old_name, word->name)) successor = aliases[i].name;
    options_warn("Option %s was deprecated in version %s and will likely be removed in a future release.%s%s%s",
                 word->name, since, successor ? " Use option " : "", successor ? successor : "",
                 successor ? " instead." : "");
    if (successor) snprintf(word->name, sizeof word->name, "%s", successor);
    return true;
}

static bool check_unlocked(const Flag *flag, const Word *word, Error *error) {
    const bool lacks_sign = flag->type == FLAG_BOOL && !word->sign;
    const char *const unlock =
        lacks_sign && after_prefix(flag->name, "Unlock") ? flag->name : flag_missing_unlock(flag);
    /* It is Thaw's own way to work with perf. */
    if (!unlock || !strcmp(flag->name, "DumpPerfMapAtExit")) return true;
    return error_set(error, ERR_USAGE, "VM option '%s' is %s and must be enabled via -XX:+%s.\nError: %s '%s'.",
                     flag->name, flag->kind == FLAG_DIAGNOSTIC ? "diagnostic" : "experimental", unlock,
                     lacks_sign ? "Missing +/- setting for VM option" : "The unlock option must precede", flag->name);
}

static bool check_feature(const Word *word, Error *error) {
    if (word->sign == '-' || !strcmp(word->rest, "=")) return true;
    for (size_t i = 0; i < COUNT_OF(absent_features); i++) {
        if (!word_matches(absent_features[i].names, word->name)) continue;
        if (absent_features[i].is_refused)
            return error_set(error, ERR_USAGE, "-XX:%s%s is not supported: %s", word->sign ? "+" : "", word->whole,
                             absent_features[i].reason);
        options_warn("Ignoring option %s; %s", word->name, absent_features[i].reason);
    }
    return true;
}

static bool improper(const Word *word, Error *error) {
    return error_set(error, ERR_USAGE, "Improperly specified VM option '%s'", word->whole);
}

static bool read_value(const Flag *flag, const Word *word, FlagValue *value, Error *error) {
    if (flag->type == FLAG_BOOL) {
        value->number = word->sign == '+';
        if (!word->sign) return error_set(error, ERR_USAGE, "Missing +/- setting for VM option '%s'", word->whole);
        return !*word->rest || improper(word, error);
    }
    if (word->sign) return error_set(error, ERR_USAGE, "Unexpected +/- setting in VM option '%s'", word->whole);
    const char *const replacement = flag_holds_text(flag) ? after_prefix(word->rest, ":=") : NULL;
    const char *const text = replacement                                ? replacement
                             : word_matches(RECORDER_FLAGS, word->name) ? word->rest + (*word->rest != '\0')
                                                                        : after_prefix(word->rest, "=");
    if (!text || !flag_parse(flag, text, value)) return improper(word, error);
    const char *const earlier = flag->type == FLAG_CCSTRLIST && !replacement ? flag_value(flag).text : NULL;
    if (earlier) value->text = value->text ? memory_format("%s\n%s", earlier, value->text) : earlier;
    return true;
}

/* A percentage wins over the fraction that says the same. */
static bool set_fraction(double *percent, const char *percent_flag, FlagValue fraction) {
    if (fraction.number && flag_origin(percent_flag) == FLAG_FROM_DEFAULT)
        *percent = 100 / (double)(uint64_t)fraction.number;
    return fraction.number;
}

/* What a flag means beyond its own member of vm_options. False if the value makes no sense. */
static bool apply_consequence(Settings *settings, const char *name, FlagValue value) {
    if (!strcmp(name, "MaxRAMFraction")) return set_fraction(&vm_options.max_ram_percent, "MaxRAMPercentage", value);
    if (!strcmp(name, "MinRAMFraction")) return set_fraction(&vm_options.min_ram_percent, "MinRAMPercentage", value);
    if (!strcmp(name, "InitialRAMFraction"))
        return set_fraction(&vm_options.initial_ram_percent, "InitialRAMPercentage", value);
    if (word_matches("MaxHeapSize MaxGCPauseMillis", name)) return value.number;
    if (!strcmp(name, "AggressiveHeap") && value.number) vm_options.max_ram_percent = 50;
    if (!strcmp(name, "IgnoreUnrecognizedVMOptions")) settings->ignore_unrecognized = value.number;
    if (!strcmp(name, "MaxDirectMemorySize"))
        settings_set_property("sun.nio.MaxDirectMemorySize", memory_format("%zu", vm_options.max_direct_memory));
    if (!strcmp(name, "AutoBoxCacheMax"))
        settings_set_property("java.lang.Integer.IntegerCache.high", memory_format("%d", vm_options.integer_cache_max));
    if (!strcmp(name, "ManagementServer") && value.number) settings_add_module(settings, "jdk.management.agent");
    return true;
}

static bool apply_word(Settings *settings, const char *text, FlagOrigin origin, Error *error) {
    Word word = split_word(text);
    Flag flag;
    FlagValue value = {0};
    if (!check_standing(&word)) return true;
    if (!flag_find(word.name, &flag)) {
        if (!settings->unrecognized) settings->unrecognized = memory_format("Unrecognized VM option '%s'", word.whole);
        return true;
    }
    if (!check_unlocked(&flag, &word, error) || !check_feature(&word, error) ||
        !read_value(&flag, &word, &value, error))
        return false;
    /* The file of -XX:Flags counts as coming before all other options. */
    const FlagOrigin earlier = flag_origin(flag.name);
    if (origin == FLAG_FROM_FILE && earlier != FLAG_FROM_DEFAULT && earlier != FLAG_FROM_FILE) return true;
    if (!flag_set(&flag, value, origin, error))
        return error_wrap(error, "Improperly specified VM option '%s'", word.whole);
    if (vm_options.contended_padding % 8)
        return error_set(error, ERR_USAGE, "ContendedPaddingWidth (%d) must be a multiple of 8",
                         vm_options.contended_padding);
    return apply_consequence(settings, flag.name, value) || improper(&word, error);
}

/* Its words lack the "-XX:". */
static bool apply_flags_file(Settings *settings, const char *path, Error *error) {
    Arguments words = {0};
    bool applied = argfile_read(path, &words, error) || error_wrap(error, "-XX:Flags");
    for (size_t i = 0; applied && i < words.count; i++) {
        VEC_PUSH(&vm_options.vm_arguments, words.items[i]);
        applied = apply_word(settings, words.items[i], FLAG_FROM_FILE, error);
        if (flag_is_on("PrintVMOptions")) dprintf(STDOUT_FILENO, "VM option '%s'\n", words.items[i]);
    }
    free(words.items);
    return applied;
}

static bool apply_options_file(Settings *settings, const char *path, Error *error) {
    if (settings->options_file)
        return error_set(error, ERR_USAGE,
                         "A VM options file may not refer to a VM options file. Specification of "
                         "'-XX:VMOptionsFile=<file-name>' in the options file '%s' is an error.",
                         settings->options_file);
    if (settings->has_named_file)
        return error_set(error, ERR_USAGE,
                         "A -XX:VMOptionsFile is already specified in the options before -XX:VMOptionsFile=%s", path);
    settings->has_named_file = true;
    char *const text = argfile_read_text(path, error);
    if (!text) return error_wrap(error, "Could not open options file '%s'", path);
    vm_options.vm_arguments.count--; /* Its content takes its place. */
    settings->options_file = path;
    const bool applied = settings_apply_text(settings, settings->origin, path, text, error);
    settings->options_file = NULL;
    free(text);
    return applied;
}

bool hotspot_flag_apply(Settings *settings, const char *option, Error *error) {
    const char *const text = option + strlen("-XX:"), *path;
    if ((path = after_prefix(text, "Flags="))) return apply_flags_file(settings, path, error);
    if ((path = after_prefix(text, "VMOptionsFile="))) return apply_options_file(settings, path, error);
    return apply_word(settings, text, settings->origin, error);
}

bool hotspot_flag_set(const Settings *settings, const char *name, int64_t number) {
    Flag flag;
    return flag_find(name, &flag) && flag_set(&flag, (FlagValue){.number = number}, settings->origin, &(Error){0});
}

static void print_options(void) {
    for (size_t i = 0; i < vm_options.vm_arguments.count; i++) {
        const char *const text = after_prefix(vm_options.vm_arguments.items[i], "-XX:");
        if (text && !after_prefix(text, "Flags=")) printf("VM option '%s'\n", text);
    }
    fflush(stdout);
}

int hotspot_collectors_selected(void) {
    static const char *const names[] = {"UseEpsilonGC", "UseG1GC",         "UseParallelGC",
                                        "UseSerialGC",  "UseShenandoahGC", "UseZGC"};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) count += flag_is_on(names[i]);
    return count;
}

/* Whoever asks for one of these collectors wants the shortest pauses, whatever the goal says. */
static void stand_in_for(const char *flag_name, const char *collector) {
    if (!flag_is_on(flag_name)) return;
    vm_options.pause_goal_millis = SHORTEST_PAUSE_GOAL;
    flag_note_origin("MaxGCPauseMillis", FLAG_FROM_ERGONOMICS);
    options_warn("Thaw has no %s; its own collector runs with its shortest pauses, as with -XX:MaxGCPauseMillis=%d",
                 collector, SHORTEST_PAUSE_GOAL);
}

void hotspot_flags_finish(void) {
    stand_in_for("UseZGC", "ZGC");
    stand_in_for("UseShenandoahGC", "Shenandoah");
    if (flag_origin("MaxHeapSize") == FLAG_FROM_DEFAULT) flag_note_origin("MaxHeapSize", FLAG_FROM_ERGONOMICS);
    if (flag_is_on("PrintVMOptions")) print_options();
    if (flag_is_on("PrintFlagsInitial")) {
        flags_print_table(flag_default, stdout);
        _exit(EXIT_SUCCESS);
    }
    if (flag_is_on("PrintCommandLineFlags")) flags_print_changed(stdout);
    if (flag_is_on("PrintFlagsFinal")) flags_print_table(flag_value, stdout);
}
