#include "base/text.h"
#include "base/memory.h"

char *text_join(const char *const *words, size_t count) {
    VEC(char) text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) VEC_PUSH(&text, ' ');
        memcpy(VEC_EXTEND(&text, strlen(words[i])), words[i], strlen(words[i]));
    }
    VEC_PUSH(&text, '\0');
    return text.items;
}
