/* Strings that end in a zero byte. */
#pragma once
#include "base/check.h"
#include <stdbool.h>
#include <string.h>

static inline bool text_starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static inline bool text_ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

static inline bool text_is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

/* The words with a space between each two, for the caller to free. */
char *text_join(const char *const *words, size_t count);

/* Like dprintf, but it takes no lock and allocates nothing, so a signal handler may call it. It cuts at 4 KB. */
void text_print(int descriptor, const char *format, ...) PRINTF_LIKE(2);
