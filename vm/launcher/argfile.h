/* Splitting text into arguments, by the `java` launcher's rules. The arguments live as long as the process. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

typedef VEC(const char *) Arguments;

/* The text of an @argfile: white space separates, # starts a comment, and both kinds of quote group. Inside quotes a
 * backslash escapes, or at the end of a line joins the next one without its indentation. */
void argfile_split(const char *text, Arguments *arguments);
/* A file's text without its byte order mark, for the caller to free. NULL on failure. */
char *argfile_read_text(const char *path, Error *error);
/* Appends the arguments in a file. */
bool argfile_read(const char *path, Arguments *arguments, Error *error);
/* Appends those in `text`, where only quotes are special. `source` names the variable or file that it is from. */
bool argfile_split_quoted(const char *source, const char *text, Arguments *arguments, Error *error);
