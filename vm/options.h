/* What the VM was asked for. The launcher fills this in before boot; afterwards only the management beans
 * change it, and only what is verbose. */
#pragma once
#include "base/memory.h"

typedef enum { MODE_MIXED, MODE_INTERPRET, MODE_COMPILE } ExecutionMode;

enum { DEFAULT_STACK_SIZE = 1024 * 1024, MAX_STACK_SIZE = 1024 * 1024 * 1024 };

typedef struct {
    const char *key, *value;
} Property;

typedef struct {
    const char *name; /* A class, or a package ending in "...", with dots; NULL for the default. */
    bool enabled;
} AssertionRule;

typedef struct {
    const char *java_home;          /* The JDK itself, though the property may name a home of Thaw's. */
    const char *class_path;         /* Wildcards expanded. Also among the properties. */
    VEC(Property) properties;       /* Every system property that the VM supplies. A later one wins. */
    VEC(const char *) vm_arguments; /* The options as typed, for RuntimeMXBean. */
    VEC(AssertionRule) assertions;
    bool system_assertions;
    size_t initial_heap, max_heap; /* Bytes. The initial size may be 0 for the default. */
    size_t max_class_space;        /* Bytes in the segments of live loaders; 0 for no limit. */
    size_t stack_size;             /* As -Xss counts it. */
    int processor_count;
    ExecutionMode mode;
    bool compile_in_foreground; /* The thread that wants code compiles it, so that nothing depends on timing. */
    bool is_training;           /* It will write a snapshot at exit. */
    const char *gc_policy;      /* NULL for the default. */
    uint32_t gc_stress;         /* Collect at every Nth allocation; 0 for never. */
    bool gc_verify;
    bool ignore_explicit_gc, exit_on_out_of_memory;
    const char *gc_log; /* A path, or NULL. */
    bool fixed_salt;    /* Immutable sets and maps have the same order in every run. */
    bool perf_map;      /* See vm/compiler/perf_map.h. */
    bool enable_preview, ignore_finalizers;
    bool is_contained;     /* A cgroup limits the memory or the processors. */
    bool management_agent; /* A com.sun.management property asks for the JDK's JMX server. */
    bool verbose_class, verbose_gc, verbose_jni;
} VmOptions;

extern VmOptions vm_options;

/* The value that Java will see for a property given to the VM, or NULL. */
const char *options_property(const char *key);
/* Whether the program was started with -jar. A host's launcher tells that only by its properties. */
bool options_run_jar(void);
