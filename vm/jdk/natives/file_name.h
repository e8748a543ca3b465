/* A Java string as the operating system spells it. The modified UTF-8 of string_to_utf8 would name another file. */
#pragma once
#include "types.h"

/* In the locale's encoding, for the caller to free. As in java.io, a character that it lacks becomes '?'. */
char *file_name_of(Ref string);
