/* The commands of the JDK's other launchers, such as javac and jar. */
#pragma once
#include "vm/launcher/command.h"

/* Like command_parse, for the arguments of the tool `name`. The command's home must be set. */
bool jdk_tool_parse_command(Command *command, const char *name, const char *const *words, Error *error);
