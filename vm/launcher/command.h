/* The `java` command line. */
#pragma once
#include "types.h"
#include "vm/launcher/argfile.h"
#include "vm/launcher/settings.h"

/* The values are those of sun.launcher.LauncherHelper. */
typedef enum { LAUNCH_NOTHING, LAUNCH_CLASS, LAUNCH_JAR, LAUNCH_MODULE, LAUNCH_SOURCE } LaunchMode;

typedef enum {
    ACTION_RUN,
    ACTION_DRY_RUN,
    ACTION_VERSION,
    ACTION_FULL_VERSION,
    ACTION_INTERNAL_VERSION,
    ACTION_HELP,
    ACTION_EXTRA_HELP,
    ACTION_LIST_MODULES,
    ACTION_DESCRIBE_MODULE,
    ACTION_VALIDATE_MODULES,
} Action;

/* Starts as {0}. */
typedef struct {
    Settings settings;
    Action action;
    bool is_tool; /* Of the JDK, or packed. CLASSPATH and JDK_JAVA_OPTIONS are only for `java`. */
    bool show_version;
    bool to_stdout;            /* Help and version go there when asked for with two dashes. */
    const char *show_settings; /* The -XshowSettings option, or NULL. */
    const char *described_module;
    const char *splash_image; /* That of -splash, or NULL. */
    LaunchMode mode;
    const char *target;  /* What LauncherHelper loads the main class from. */
    Arguments arguments; /* For main. */
} Command;

/* Reads `words`, which end with NULL and lack the program's name, and the environment. Completes vm_options. */
bool command_parse(Command *command, const char *const *words, Error *error);

/* Replaces each entry whose last name is an asterisk with that folder's jars, in the order of their names. */
const char *class_path_expand(const char *class_path);

/* Boots Java on the main thread, does what the Command asks, and ends the process. */
_Noreturn void command_run(Thread *t, void *command);
/* Shows the image of -splash or of the jar's SplashScreen-Image, if there is a display. Like `java`, it says nothing of
 * a failure. Call once libjava is loaded. */
void command_show_splash(const Command *command);
void command_print_help(const Command *command);
