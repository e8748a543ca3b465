/* The VM's own options, one word each, as JNI_CreateJavaVM also takes them. They end up in vm_options. Strings that are
 * passed in must live as long as the process. */
#pragma once
#include "snapshot.h"
#include "vm/options.h"

enum { NUMBERED_PROPERTY_KINDS = 6 };

/* What has been said beyond vm_options. Starts as {0}. */
typedef struct {
    SnapshotOptions snapshot;
    const char *java_home;  /* Canonical, or NULL until JAVA_HOME or the default gives it. It may be one of Thaw's. */
    size_t max_ram;         /* -XX:MaxRAM, or 0. */
    double max_ram_percent; /* 0 for the default. */
    bool ignore_cgroups, ignore_unrecognized;
    const char *unrecognized; /* The first -XX option that is not known. A later option may yet excuse it. */
    unsigned property_counts[NUMBERED_PROPERTY_KINDS];
} Settings;

void settings_set_property(const char *key, const char *value);
/* Fails, naming the option, if it is unknown, malformed or refused. */
bool settings_apply(Settings *settings, const char *option, Error *error);
/* Applies the options in an environment variable, if it is set, and says so on stderr. */
bool settings_apply_variable(Settings *settings, const char *name, Error *error);
/* Completes vm_options: finds the JDK, sizes the heap and supplies the VM's properties. */
bool settings_finish(Settings *settings, Error *error);
/* Does all that comes between finished settings and boot_java. Keeps `settings`. */
bool settings_prepare_vm(const Settings *settings, Error *error);

/* `text` without `prefix`, or NULL if it does not start with it. */
static inline const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}
/* Whether `list`, words with a space between them, has `word`. One that ends in '*' stands for any that starts so. */
bool word_matches(const char *list, const char *word);
/* A count of bytes with an optional k, m, g or t. */
bool parse_size(const char *text, size_t *size);
/* 0 stands for the default. */
bool stack_size_is_valid(size_t size);

/* Applies an option that starts with "-XX:". */
bool hotspot_flag_apply(Settings *settings, const char *option, Error *error);
