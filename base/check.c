#include "base/check.h"
#include "base/text.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void (*diversion)(const char *message);

void fatal_divert(void (*end)(const char *message)) { diversion = end; }

/* Without stderr's lock, which another thread may hold for ever. */
void fatal(const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (diversion) diversion(message);
    text_print(STDERR_FILENO, "thaw: fatal: %s\n", message);
    abort();
}
