#include "base/text.h"
#include "base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

char *text_join(const char *const *words, size_t count) {
    VEC(char) text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) VEC_PUSH(&text, ' ');
        memcpy(VEC_EXTEND(&text, strlen(words[i])), words[i], strlen(words[i]));
    }
    VEC_PUSH(&text, '\0');
    return text.items;
}

void text_print(int descriptor, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text, sizeof text, format, arguments) < 0) *text = '\0';
    va_end(arguments);
    ssize_t written;
    for (const char *rest = text; *rest && (written = write(descriptor, rest, strlen(rest))) > 0;) rest += written;
}
