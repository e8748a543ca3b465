/* The VM's own options, one word each, as JNI_CreateJavaVM also takes them. They end up in vm_options. Strings that are
 * passed in must live as long as the process. */
#pragma once
#include "options.h"
#include "snapshot.h"
#include "vm/options/flags.h"

enum { NUMBERED_PROPERTY_KINDS = 6 };

/* What has been said beyond vm_options. Starts as {0}. */
typedef struct {
    SnapshotOptions snapshot;
    const char *java_home;    /* Canonical, or NULL until JAVA_HOME or the default gives it. It may be one of Thaw's. */
    FlagOrigin origin;        /* Of the options that are being applied. */
    const char *java_version; /* As the JDK's `release` file has it. */
    bool ignore_unrecognized, has_reserved_property, patches_java_base, has_java_agent;
    const char *unrecognized; /* The complaint about the first unknown option. A later option may yet excuse it. */
    const char *options_file; /* The -XX:VMOptionsFile that is being applied, or NULL. */
    const char *old_gc_log;   /* The file of -Xloggc, or NULL. */
    const char *module_log;   /* That of -Xmodules:log, or NULL. */
    bool has_named_file;      /* The variable or command line that is being applied has had a -XX:VMOptionsFile. */
    unsigned property_counts[NUMBERED_PROPERTY_KINDS];
} Settings;

void settings_set_property(const char *key, const char *value);
void settings_add_module(Settings *settings, const char *name);
/* Adds java.instrument, if a -javaagent needs that. */
void settings_add_agent_module(Settings *settings);
/* Finds the JDK, and chooses its release. */
bool settings_find_jdk(Settings *settings, Error *error);
/* Finds and opens the JDK, then applies the options that jlink stored in it, and those of THAW_OPTIONS and
 * JAVA_TOOL_OPTIONS. */
bool settings_begin(Settings *settings, Error *error);
/* Fails, naming the option, if it is malformed or refused. One that is unknown makes settings_finish fail. */
bool settings_apply(Settings *settings, const char *option, Error *error);
/* Applies the options in an environment variable, if it is set, and says so on stderr. */
bool settings_apply_variable(Settings *settings, const char *name, Error *error);
/* The same for those in `text`, which is what `source` holds. Only quotes are special. */
bool settings_apply_text(Settings *settings, FlagOrigin origin, const char *source, const char *text, Error *error);
/* Completes vm_options: sizes the heap and supplies the VM's properties. */
bool settings_finish(Settings *settings, Error *error);
/* Does all that comes between finished settings and boot_java. Keeps `settings`. */
bool settings_prepare_vm(Settings *settings, Error *error);

/* `text` without `prefix`, or NULL if it does not start with it. */
static inline const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}
/* Whether `list`, words with a space between them, has `word`. One that ends in '*' stands for any that starts so. */
bool word_matches(const char *list, const char *word);

/* Appends "MODULE/PACKAGE" for each package of the run-time image that has given a class. Lines may repeat. */
void module_log_write_at_exit(const char *path);

/* Applies an -Xlog option, with a warning if it asks for logs that Thaw lacks. */
bool hotspot_log_apply(const char *option, Error *error);
/* Applies -Xloggc, PrintGC and PrintGCDetails, which depend on each other. */
bool hotspot_log_finish(const Settings *settings, Error *error);
/* Applies an option that starts with "-XX:". */
bool hotspot_flag_apply(Settings *settings, const char *option, Error *error);
/* For an option that is another spelling of a flag. False if the flag does not take the number. */
bool hotspot_flag_set(const Settings *settings, const char *name, int64_t number);
int hotspot_collectors_selected(void);
/* Does what takes all the flags to be known, and the heap to be sized. */
void hotspot_flags_finish(void);
