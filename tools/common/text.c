#include "text.h"
#include "process.h"

enum { LONGEST_CHARACTER = 4 };

/* 0 if no character starts here. Jansson is the judge, as it is the one that would refuse the text. */
static size_t character_length(const char *at) {
    for (size_t length = 1; length <= LONGEST_CHARACTER && at[length - 1]; length++) {
        json_t *character = json_stringn(at, length);
        if (!character) continue;
        json_decref(character);
        return length;
    }
    return 0;
}

char *text_as_utf8(const char *bytes) {
    static const char replacement[] = "\uFFFD";
    char *text = memory_allocate(strlen(bytes) * strlen(replacement) + 1), *end = text;
    while (*bytes) {
        const size_t length = character_length(bytes);
        end = length ? mempcpy(end, bytes, length) : stpcpy(end, replacement);
        bytes += length ?: 1;
    }
    return text;
}

bool text_is_barred_from_xml(const char *at) {
    return !strncmp(at, "\xef\xbf\xbe", 3) || !strncmp(at, "\xef\xbf\xbf", 3);
}

void text_print_indented(FILE *stream, const char *text) {
    while (*text) {
        const int length = (int)strcspn(text, "\n");
        fprintf(stream, "    %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

json_t *json_text(const char *bytes) {
    if (!bytes) return NULL;
    char *text = text_as_utf8(bytes);
    json_t *string = json_string(text);
    free(text);
    return string;
}

void json_save(json_t *document, const char *path) {
    if (json_dump_file(document, path, JSON_INDENT(2) | JSON_REAL_PRECISION(6))) stop("cannot write %s: %m", path);
    json_decref(document);
}
