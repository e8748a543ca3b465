/* Thaw as a JAVA_HOME: a folder of links that tools/thaw-home lays out. Its `library` leads to the JDK, and each name
 * in its bin/ to Thaw. */
#pragma once
#include "vm/launcher/command.h"

/* Completes the settings' home, and sets vm_options.java_home to the JDK that it is or leads to. */
bool home_find(Settings *settings, Error *error);
/* Whether the home that it found is one of Thaw's. */
static inline bool home_is_own(const Settings *settings) { return vm_options.java_home != settings->java_home; }

/* For libjvm.so: the home that it was loaded through, else the JDK whose launcher is its host, else NULL. */
const char *home_of_host(void);

/* Like command_parse, for an executable that was started by the path `program`. If that is in the bin/ of a home
 * or of a run-time image, or leads there, the command is that tool's and runs there, whatever JAVA_HOME says. */
bool home_parse_command(Command *command, const char *program, const char *const *words, Error *error);
