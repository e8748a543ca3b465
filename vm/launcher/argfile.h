/* Splitting text into arguments, by the `java` launcher's rules. The arguments live as long as the process. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

typedef VEC(const char *) Arguments;

/* The text of an @argfile: white space separates, # starts a comment, and both kinds of quote group. Inside quotes a
 * backslash escapes, or at the end of a line joins the next one without its indentation. */
void argfile_split(const char *text, Arguments *arguments);
/* Appends the arguments in a file. */
bool argfile_read(const char *path, Arguments *arguments, Error *error);
/* Appends those in an environment variable, where only quotes are special. */
bool argfile_split_variable(const char *name, const char *text, Arguments *arguments, Error *error);
