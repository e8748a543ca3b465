#include "vm/jdk/natives/file_name.h"
#include "vm/core/objects/string.h"
#include <uchar.h>

char *file_name_of(Ref string) {
    const int32_t length = string_length(string);
    char *const name = memory_allocate((size_t)length * MB_CUR_MAX + 1), *end = name;
    mbstate_t state = {0};
    for (int32_t i = 0; i < length; i++) {
        const size_t size = c16rtomb(end, string_char_at(string, i), &state);
        if (size == (size_t)-1) {
            *end++ = '?';
            state = (mbstate_t){0};
        } else {
            end += size;
        }
    }
    return name;
}
