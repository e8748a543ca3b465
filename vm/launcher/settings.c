#include "vm/launcher/settings.h"
#include "gc.h"
#include "gc_policies.h"
#include "vm/launcher/argfile.h"
#include "vm/options/log.h"
#include <stdio.h>

/* They ask for what Thaw does anyway, or tune something that it does not have. */
static const char harmless_options[] =
    "-server -client -Xshare:auto -Xshare:on -Xshare:off -Xnoclassgc -Xverify -Xverify:all -Xverify:remote "
    "-Xverify:none -noverify -verify -verifyremote -Xfuture -Xcheck:jni -Xincgc -Xmaxjitcodesize* "
    "-Xdebug -Xnoagent";

static const struct {
    const char *options, *reason;
} refusals[] = {
    {"-Xshare:dump", "use -Xsnapshot:write=FILE instead"},
    {"-Xbootclasspath:* -Xbootclasspath/p:*", "Java now has only -Xbootclasspath/a and --patch-module"},
};

/* The library reads module options as properties. Those that may be repeated are numbered from 0. */
static const struct {
    const char *prefix, *key;
} property_options[] = {
    {"--add-modules=", "jdk.module.addmods"},
    {"--add-opens=", "jdk.module.addopens"},
    {"--add-exports=", "jdk.module.addexports"},
    {"--add-reads=", "jdk.module.addreads"},
    {"--patch-module=", "jdk.module.patch"},
    {"--enable-native-access=", "jdk.module.enable.native.access"},
    [NUMBERED_PROPERTY_KINDS] = {"--module-path=", "jdk.module.path"},
    {"--upgrade-module-path=", "jdk.module.upgrade.path"},
    {"--limit-modules=", "jdk.module.limitmods"},
    {"--illegal-native-access=", "jdk.module.illegal.native.access"},
    {"--sun-misc-unsafe-memory-access=", "sun.misc.unsafe.memory.access"},
};

bool word_matches(const char *list, const char *word) {
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' ')) {
        const bool open = list[length - 1] == '*';
        if (!strncmp(list, word, length - open) && (open || !word[length])) return true;
    }
    return false;
}

void settings_set_property(const char *key, const char *value) {
    VEC_PUSH(&vm_options.properties, (Property){key, value});
}

static bool apply_property_option(Settings *settings, const char *option) {
    for (size_t i = 0; i < COUNT_OF(property_options); i++) {
        const char *const value = after_prefix(option, property_options[i].prefix), *key = property_options[i].key;
        if (!value) continue;
        if (i < NUMBERED_PROPERTY_KINDS) key = memory_format("%s.%u", key, settings->property_counts[i]++);
        settings_set_property(key, value);
        return true;
    }
    return false;
}

void settings_add_module(Settings *settings, const char *name) {
    apply_property_option(settings, memory_format("--add-modules=%s", name));
}

static bool patch_module(Settings *settings, const char *patch, const char *option, Error *error) {
    if (!strchr(patch, '='))
        return error_set(error, ERR_USAGE, "Missing '=' in --patch-module specification: %s", patch);
    const bool is_base = after_prefix(patch, "java.base=");
    if (is_base && settings->patches_java_base)
        return error_set(error, ERR_USAGE, "Cannot specify java.base more than once to --patch-module");
    settings->patches_java_base |= is_base;
    return apply_property_option(settings, option);
}

/* Only the module options may set these, with or without a number after them. */
static bool is_reserved(const char *key) {
    for (size_t i = 0; after_prefix(key, "jdk.module.") && i < COUNT_OF(property_options); i++) {
        const char *const rest = after_prefix(key, property_options[i].key);
        if (rest && (!*rest || *rest == '.')) return true;
    }
    return false;
}

static bool define_property(Settings *settings, const char *definition, Error *error) {
    const char *const end = strchrnul(definition, '='), *const value = *end ? end + 1 : end;
    const char *const key = memory_format("%.*s", (int)(end - definition), definition);
    if (word_matches("java.ext.dirs java.endorsed.dirs", key) && *value && strcmp(value, "\"\"") != 0)
        return error_set(error, ERR_USAGE, "-D%s is not supported. Use -classpath or --upgrade-module-path instead.",
                         definition);
    if (is_reserved(key)) return settings->has_reserved_property = true;
    /* HotSpot takes these only from -Xbootclasspath/a and -XX:MaxDirectMemorySize. */
    if (word_matches("jdk.boot.class.path.append sun.nio.MaxDirectMemorySize", key)) return true;
    settings_set_property(key, value);
    if (!after_prefix(key, "com.sun.management") || vm_options.management_agent) return true;
    vm_options.management_agent = true;
    settings_add_module(settings, "jdk.management.agent");
    return true;
}

static bool set_finalization(const char *value, Error *error) {
    vm_options.ignore_finalizers = !strcmp(value, "disabled");
    return word_matches("enabled disabled", value) ||
           error_set(error, ERR_USAGE, "Invalid finalization value '%s', must be 'disabled' or 'enabled'.", value);
}

static bool append_boot_class_path(const char *path) {
    static const char key[] = "jdk.boot.class.path.append";
    const char *const earlier = options_property(key);
    settings_set_property(key, earlier ? memory_format("%s:%s", earlier, path) : path);
    return true;
}

/* `text` has the library's name and, after `separator`, its options. */
static bool add_agent(AgentOption agent, const char *text, char separator) {
    const char *const end = strchrnul(text, separator);
    agent.name = memory_format("%.*s", (int)(end - text), text);
    agent.options = *end ? end + 1 : NULL;
    VEC_PUSH(&vm_options.agents, agent);
    return true;
}

static bool apply_agent_option(Settings *settings, const char *option) {
    const char *rest;
    if ((rest = after_prefix(option, "-agentlib:"))) return add_agent((AgentOption){0}, rest, '=');
    if ((rest = after_prefix(option, "-agentpath:"))) return add_agent((AgentOption){.is_path = true}, rest, '=');
    if ((rest = after_prefix(option, "-Xrun"))) return add_agent((AgentOption){.is_xrun = true}, rest, ':');
    if (!(rest = after_prefix(option, "-javaagent:"))) return false;
    VEC_PUSH(&vm_options.agents, (AgentOption){.name = "instrument", .options = rest});
    return settings->has_java_agent = true;
}

/* Any --add-modules makes the library work the module graph out anew, so it is left out where it would add nothing. */
void settings_add_agent_module(Settings *settings) {
    if (settings->has_java_agent && (options_property("jdk.module.main") || options_property("jdk.module.limitmods")))
        settings_add_module(settings, "java.instrument");
}

static bool apply_assertion_option(const char *option) {
    const bool enabled = option[1] == 'e';
    if (word_matches("-esa -enablesystemassertions -dsa -disablesystemassertions", option)) {
        vm_options.system_assertions = enabled;
        return true;
    }
    if (!word_matches(
            "-ea -ea:* -enableassertions -enableassertions:* -da -da:* -disableassertions -disableassertions:*",
            option))
        return false;
    const char *const colon = strchr(option, ':');
    VEC_PUSH(&vm_options.assertions, (AssertionRule){colon && colon[1] ? colon + 1 : NULL, enabled});
    return true;
}

static bool apply_switch(Settings *settings, const char *option) {
    const struct {
        const char *options;
        bool *flag;
    } switches[] = {
        {"-verbose -verbose:class", &vm_options.verbose_class},
        {"-verbose:jni", &vm_options.verbose_jni},
        {"-verbose:substitutions", &vm_options.verbose_substitutions},
        {"-verbose:jit", &vm_options.verbose_jit},
        {"-verbose:snapshot", &settings->snapshot.verbose},
        {"-Xgc:stress=move", &vm_options.gc_stress_moves},
        {"-Xgc:stress=mark", &vm_options.gc_stress_marks},
        {"-Xgc:verify", &vm_options.gc_verify},
        {"-Xsnapshot", &settings->snapshot.cached},
        {"-Xsnapshot:off", &settings->snapshot.off},
        {"-Xsnapshot:compress", &settings->snapshot.compress},
        {"-Xsnapshot:reproducible", &settings->snapshot.reproducible},
        {"-Xsnapshot:profile", &settings->snapshot.keeps_profile},
        {"-Xsnapshot:public", &settings->snapshot.public_only},
        {"-Xsnapshot:base", &settings->snapshot.base_only},
        {"--enable-preview", &vm_options.enable_preview},
        {"-Xrs", &vm_options.reduce_signal_usage},
        {"-Xjit:deterministic", &vm_options.deterministic_jit},
        {"-Xjit:stress=deoptimize", &vm_options.stresses_deoptimization},
        {"-Xbatch", &vm_options.compile_in_foreground},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (word_matches(switches[i].options, option)) return *switches[i].flag = true;
    if (!strcmp(option, "-Xint"))
        vm_options.mode = MODE_INTERPRET;
    else if (!strcmp(option, "-Xcomp"))
        vm_options.mode = MODE_COMPILE;
    else if (!strcmp(option, "-Xmixed"))
        vm_options.mode = MODE_MIXED;
    else if (!strcmp(option, "-Xsnapshot:nocache"))
        settings->snapshot.cached = settings->snapshot.cached_unasked = false;
    else if (word_matches("-verbose:gc -verbosegc", option))
        log_select(&log_stdout, LOG_GC, true);
    else
        return false;
    return true;
}

static bool set_file(const char **file, const char *path, const char *option, Error *error) {
    *file = path;
    return *path || error_set(error, ERR_USAGE, "%s needs a file name", option);
}

/* Sets `size`, which the flag of that name stands for. */
static bool set_size(const Settings *settings, size_t *size, const char *flag_name, const char *text) {
    flag_note_origin(flag_name, settings->origin);
    return flag_parse_size(text, size);
}

static bool set_stack_size(const Settings *settings, const char *text, const char *option, Error *error) {
    return (set_size(settings, &vm_options.stack_size, "ThreadStackSize", text) &&
            vm_options.stack_size <= MAX_STACK_SIZE) ||
           error_set(error, ERR_USAGE, "Invalid thread stack size: %s", option);
}

static bool set_young_size(const Settings *settings, const char *text) {
    size_t size;
    return flag_parse_size(text, &size) && hotspot_flag_set(settings, "NewSize", (int64_t)size) &&
           hotspot_flag_set(settings, "MaxNewSize", (int64_t)size);
}

static bool set_free_ratio(const Settings *settings, const char *flag_name, const char *text, const char *option,
                           Error *error) {
    char *rest;
    const double ratio = strtod(text, &rest);
    return (*text && !*rest && ratio >= 0 && ratio <= 1 &&
            hotspot_flag_set(settings, flag_name, (int64_t)(ratio * 100))) ||
           error_set(error, ERR_USAGE, "Bad heap free percentage size: %s", option);
}

static bool set_gc_stress(const char *text, const char *option, Error *error) {
    size_t period = GC_STRESS_SECTIONS;
    if (strcmp(text, "thaw") != 0 && (!flag_parse_size(text, &period) || !period || period >= GC_STRESS_SECTIONS))
        return error_set(error, ERR_USAGE, "%s needs a count of allocations from 1, or 'thaw', 'move' or 'mark'",
                         option);
    vm_options.gc_stress = (uint32_t)period;
    return true;
}

static bool set_gc_policy(const char *name, const char *option, Error *error) {
    vm_options.gc_policy = name;
    return word_matches(GC_POLICY_NAMES(" "), name) ||
           error_set(error, ERR_USAGE, "%s names no collector: choose one of " GC_POLICY_NAMES(", "), option);
}

static bool warn_ignored(const char *option, const char *reason) {
    options_warn("Ignoring option %s; %s", option, reason);
    return true;
}

static bool apply_unsupported(Settings *settings, const char *option, Error *error) {
    if (word_matches(harmless_options, option)) return true;
    if (after_prefix(option, "--illegal-access=")) return warn_ignored(option, "support was removed in 17.0");
    if (!strcmp(option, "-Xprof")) return warn_ignored(option, "support was removed in 10.0");
    if (after_prefix(option, "-verbose:"))
        return warn_ignored(option, "Thaw has -verbose:class, :gc, :jni, :jit, :snapshot and :substitutions");
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (word_matches(refusals[i].options, option))
            return error_set(error, ERR_USAGE, "%s is not supported: %s", option, refusals[i].reason);
    if (!settings->unrecognized) settings->unrecognized = memory_format("Unrecognized option: %s", option);
    return true;
}

bool settings_apply(Settings *settings, const char *option, Error *error) {
    VEC_PUSH(&vm_options.vm_arguments, option);
    SnapshotOptions *const snapshot = &settings->snapshot;
    const char *rest;
    if ((rest = after_prefix(option, "-D"))) return define_property(settings, rest, error);
    if (after_prefix(option, "-XX:")) return hotspot_flag_apply(settings, option, error);
    if ((rest = after_prefix(option, "-Xmx")))
        return (set_size(settings, &vm_options.max_heap, "MaxHeapSize", rest) && vm_options.max_heap) ||
               error_set(error, ERR_USAGE, "Invalid maximum heap size: %s", option);
    if ((rest = after_prefix(option, "-Xms")))
        return set_size(settings, &vm_options.initial_heap, "InitialHeapSize", rest) ||
               error_set(error, ERR_USAGE, "Invalid initial heap size: %s", option);
    if ((rest = after_prefix(option, "-Xmn")))
        return set_young_size(settings, rest) ||
               error_set(error, ERR_USAGE, "Invalid initial young generation size: %s", option);
    if ((rest = after_prefix(option, "-Xminf")))
        return set_free_ratio(settings, "MinHeapFreeRatio", rest, option, error);
    if ((rest = after_prefix(option, "-Xmaxf")))
        return set_free_ratio(settings, "MaxHeapFreeRatio", rest, option, error);
    if ((rest = after_prefix(option, "-Xss"))) return set_stack_size(settings, rest, option, error);
    if ((rest = after_prefix(option, "-Xsnapshot="))) return set_file(&snapshot->automatic, rest, option, error);
    if ((rest = after_prefix(option, "-Xsnapshot:restore="))) return set_file(&snapshot->restore, rest, option, error);
    if ((rest = after_prefix(option, "-Xsnapshot:write="))) return set_file(&snapshot->write, rest, option, error);
    if ((rest = after_prefix(option, "-Xsnapshot:cache-limit=")))
        return (flag_parse_size(rest, &snapshot->cache_limit) && snapshot->cache_limit) ||
               error_set(error, ERR_USAGE, "%s needs a size, such as 500m", option);
    if ((rest = after_prefix(option, "-Xgcpolicy:"))) return set_gc_policy(rest, option, error);
    if ((rest = after_prefix(option, "-Xgc:stress=")) && !word_matches("move mark", rest))
        return set_gc_stress(rest, option, error);
    if ((rest = after_prefix(option, "-Xgc:log="))) return set_file(&vm_options.gc_log, rest, option, error);
    if ((rest = after_prefix(option, "-Xmodules:log="))) return set_file(&settings->module_log, rest, option, error);
    if (word_matches("-Xlog -Xlog:*", option)) return hotspot_log_apply(option, error);
    if ((rest = after_prefix(option, "-Xloggc:"))) return set_file(&settings->old_gc_log, rest, option, error);
    if ((rest = after_prefix(option, "-Xbootclasspath/a:"))) return append_boot_class_path(rest);
    if ((rest = after_prefix(option, "--patch-module="))) return patch_module(settings, rest, option, error);
    if ((rest = after_prefix(option, "--finalization="))) return set_finalization(rest, error);
    if ((rest = after_prefix(option, "--sun-misc-unsafe-memory-access=")) &&
        !word_matches("allow warn debug deny", rest))
        return error_set(error, ERR_USAGE, "Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'",
                         rest);
    return apply_switch(settings, option) || apply_property_option(settings, option) ||
           apply_assertion_option(option) || apply_agent_option(settings, option) ||
           apply_unsupported(settings, option, error);
}

bool settings_apply_text(Settings *settings, FlagOrigin origin, const char *source, const char *text, Error *error) {
    const FlagOrigin outer = settings->origin;
    const bool outer_has_named_file = settings->has_named_file;
    settings->origin = origin;
    settings->has_named_file = false;
    Arguments options = {0};
    bool applied = argfile_split_quoted(source, text, &options, error);
    for (size_t i = 0; applied && i < options.count; i++) applied = settings_apply(settings, options.items[i], error);
    free(options.items);
    settings->origin = outer;
    settings->has_named_file = outer_has_named_file;
    return applied;
}

bool settings_apply_variable(Settings *settings, const char *name, Error *error) {
    const char *const text = secure_getenv(name);
    if (!text) return true;
    fprintf(stderr, "Picked up %s: %s\n", name, text);
    return settings_apply_text(settings, FLAG_FROM_ENVIRONMENT, name, text, error);
}
