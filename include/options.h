/* What the VM was asked for. The launcher fills this in before boot; afterwards only the management beans
 * change it, and only what is verbose or a manageable flag. vm/options/flags.c says which -XX flag sets which member.
 */
#pragma once
#include "base/memory.h"

typedef enum { MODE_MIXED, MODE_INTERPRET, MODE_COMPILE } ExecutionMode;

#define VM_NAME "Thaw 64-Bit Server VM" /* Scripts look for the last three words. */

enum { MIN_STACK_SIZE = 136 * 1024, DEFAULT_STACK_SIZE = 1024 * 1024, MAX_STACK_SIZE = 1024 * 1024 * 1024 };

typedef struct {
    const char *key, *value;
} Property;

typedef struct {
    const char *name; /* A class, or a package ending in "...", with dots; NULL for the default. */
    bool enabled;
} AssertionRule;

/* A library to load before the VM starts. */
typedef struct {
    const char *name, *options; /* The options may be NULL. */
    bool is_path, is_xrun;
} AgentOption;

typedef struct {
    const char *java_home;          /* The JDK itself, though the property may name a home of Thaw's. */
    const char *class_path;         /* Wildcards expanded. Also among the properties. */
    VEC(Property) properties;       /* Every system property that the VM supplies. A later one wins. */
    VEC(const char *) vm_arguments; /* The options as typed, for RuntimeMXBean. */
    VEC(AssertionRule) assertions;
    VEC(AgentOption) agents;
    bool refuses_late_agents, redefinition_adds_methods;
    bool system_assertions;
    size_t initial_heap, max_heap; /* Bytes. The initial size may be 0 for the default. */
    size_t max_class_space;        /* Bytes in the segments of live loaders; 0 for no limit. */
    size_t stack_size;             /* As -Xss counts it. */
    int processor_count;
    ExecutionMode mode;
    bool compile_in_foreground;   /* The thread that wants code compiles it, so that nothing depends on timing. */
    bool deterministic_jit;       /* Likewise, but with all tiers: counts take the place of the clock. */
    bool stresses_deoptimization; /* See vm/code/stress.h. */
    size_t code_area_size;        /* Bytes for the JIT's code, as far as the address space has them. */
    bool is_training;             /* It will write a snapshot at exit. */
    const char *gc_policy;        /* NULL for the default. */
    uint32_t gc_stress;           /* Collect at every Nth allocation; 0 for never. */
    bool gc_stress_moves, gc_stress_marks, gc_verify;
    size_t pause_goal_millis; /* 0 for the default. */
    bool ignore_explicit_gc, explicit_gc_is_concurrent, pretouches_heap;
    int64_t soft_millis_per_free_mb; /* How long an unused soft reference lasts. */
    const char *gc_log;              /* A path, or NULL. */
    bool fixed_salt;                 /* Immutable sets and maps have the same order in every run. */
    bool perf_map;                   /* See vm/code/perf_map.h. */
    bool no_counters;                /* See vm/jdk/management/counters.h. */
    bool enable_preview, ignore_finalizers;
    bool is_contained;          /* A cgroup limits the memory or the processors. */
    bool agents_transform_boot; /* One wants the class files that start the module system. */
    bool management_agent;      /* A com.sun.management property asks for the JDK's JMX server. */
    bool verbose_class, verbose_jni, verbose_jit, verbose_substitutions;

    /* What the heap's sizes are worked out from, where no option gives them. */
    size_t max_ram, default_heap_limit; /* 0 for the machine's memory, and for no limit. */
    double max_ram_percent, min_ram_percent, initial_ram_percent;
    bool ignore_cgroups;

    size_t max_direct_memory;
    int32_t integer_cache_max;
    bool keeps_file_limit;                     /* Else the soft limit on open files is raised to the hard one. */
    bool ignore_contended, contended_anywhere; /* Else @Contended counts in the JDK's own classes. */
    int32_t contended_padding;                 /* Bytes, a multiple of 8. */
    bool relaxes_access;                       /* Among the old classes that a built-in loader has from one place. */

    int32_t max_trace_depth; /* Of a throwable's stack trace; 0 for no limit. */
    bool omit_stack_traces, show_hidden_frames, show_carrier_frames, plain_null_pointer_messages;

    bool exit_on_out_of_memory, crash_on_out_of_memory, heap_dump_on_out_of_memory;
    const char *out_of_memory_commands, *crash_commands; /* For the shell, or NULL. */
    const char *crash_file;                              /* Where the report of a crash goes too, or NULL. */
    bool no_core_dump;                                   /* A crash ends with status 1. */

    bool reduce_signal_usage, allow_user_signal_handlers, no_signal_chaining;
    bool restore_mxcsr; /* After each JNI call. */
    bool no_warnings, warns_on_stdout;
    bool output_on_stderr; /* Else a failure of the module system is reported on stdout. */
} VmOptions;

extern VmOptions vm_options;
extern const VmOptions vm_default_options;

/* Prints a line about an option that does less than it says, unless -XX:-PrintWarnings. */
void options_warn(const char *format, ...) PRINTF_LIKE(1);

/* The value that Java will see for a property given to the VM, or NULL. */
const char *options_property(const char *key);
/* For agents, before boot. Keeps both strings. */
void options_change_property(const char *key, const char *value);
/* Whether the program was started with -jar. A host's launcher tells that only by its properties. */
bool options_run_jar(void);
