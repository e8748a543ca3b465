/* A failure with its cause, for code that knows no Java thread. The code that sees the fault sets the kind and the
 * facts, callers add context, and throw_error turns it into an exception. */
#pragma once
#include "base/check.h"

typedef enum {
    ERR_NONE,
    ERR_SYSTEM,
    ERR_USAGE,
    ERR_CLASS_FORMAT,
    ERR_CLASS_VERSION,
    ERR_NOT_A_CLASS,
    ERR_VERIFY,
    ERR_SNAPSHOT,
    ERR_PROCESS_LOST /* A helper process died or could not start. */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

/* All three return false, so that a caller can return their result. */
bool error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
/* ERR_SYSTEM, with errno's text appended. */
bool error_from_errno(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts "context: " before the message. */
bool error_wrap(Error *error, const char *format, ...) PRINTF_LIKE(2);
