/* The launcher of a folder that thaw-pack has made. */
#pragma once
#include "vm/launcher/command.h"
#include "vm/launcher/packed_layout.h"

bool packed_tool_exists(const char *home, const char *name);
/* Like command_parse, for that tool of the command's home. All of `words` go to the program. */
bool packed_tool_parse_command(Command *command, const char *name, const char *const *words, Error *error);
