/* The launcher of a folder that thaw-pack has made. */
#pragma once
#include "vm/launcher/command.h"
#include "vm/launcher/packed_layout.h"

bool packed_tool_exists(const char *home, const char *name);
/* The snapshot that the `java` of `home` starts from, or NULL if that is no packed folder. */
const char *packed_tool_java_snapshot(const char *home);
/* Like command_parse, for that tool of the command's home. All of `words` go to the program. */
bool packed_tool_parse_command(Command *command, const char *name, const char *const *words, Error *error);
