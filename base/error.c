#include "base/error.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void set_message(Error *error, const char *cause, const char *format, va_list arguments) {
    const size_t length = (size_t)vsnprintf(error->message, sizeof error->message, format, arguments);
    if (cause && length < sizeof error->message)
        snprintf(error->message + length, sizeof error->message - length, ": %s", cause);
}

bool error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    set_message(error, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool error_from_errno(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = ERR_SYSTEM;
    set_message(error, strerror(errno), format, arguments);
    va_end(arguments);
    return false;
}

bool error_wrap(Error *error, const char *format, ...) {
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    set_message(error, cause.message, format, arguments);
    va_end(arguments);
    return false;
}
