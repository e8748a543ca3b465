/* Which file of the cache belongs to a run. A key is made of names and places, so that a new version of a program, the
 * JDK or Thaw takes over the old one's file. Whether that file fits is for the restore to find out. */
#pragma once
#include "base/error.h"

/* The jar's name, the main class, or the name of the program that embeds the VM. For the caller to free. */
char *cache_key_title(void);

/* Both give a path as cache_path does. The first fails for a command that runs no program, such as -version. */
char *cache_key_program_path(Error *error);
char *cache_key_default_path(Error *error);
