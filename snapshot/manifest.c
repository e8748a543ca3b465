#include "snapshot/manifest.h"
#include <ctype.h>
#include <strings.h>

/* A last line with no line end does not count. */
char *manifest_class_path(Bytes manifest) {
    static const char key[] = "Class-Path:";
    ByteVec value = {0};
    bool is_in_value = false;
    for (const uint8_t *line = manifest.data, *end = line + manifest.length; line < end;) {
        size_t length = 0;
        while (line + length < end && line[length] != '\r' && line[length] != '\n') length++;
        if (!length || line + length == end) break;
        if (*line != ' ') is_in_value = length >= strlen(key) && !strncasecmp((const char *)line, key, strlen(key));
        if (*line != ' ' && is_in_value) value.count = 0;
        const size_t skipped = *line == ' ' ? 1 : strlen(key);
        if (is_in_value) memcpy(VEC_EXTEND(&value, length - skipped), line + skipped, length - skipped);
        line += length + (line + length + 1 < end && line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1);
    }
    VEC_PUSH(&value, '\0');
    return (char *)value.items;
}

static const char *without_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

static char *decode(const char *url) {
    char *path = memory_allocate(strlen(url) + 1), *end = path;
    for (; *url && *url != '#'; url++) {
        const bool is_escape = *url == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
        *end++ = (char)(is_escape ? strtol((char[]){url[1], url[2], '\0'}, NULL, 16) : *url);
        if (is_escape) url += 2;
    }
    return path;
}

/* `end` always follows a slash, until the last name is copied. */
static char *normalize(char *absolute) {
    char *end = absolute + 1;
    for (const char *name = end; *name;) {
        const size_t length = strcspn(name, "/"), with_slash = length + (name[length] == '/');
        if (length > strlen("..") || strspn(name, ".") < length)
            end = (char *)memmove(end, name, with_slash) + with_slash;
        else if (length == strlen("..") && end > absolute + 1)
            end = (char *)memrchr(absolute, '/', (size_t)(end - 1 - absolute)) + 1;
        name += with_slash;
    }
    *end = '\0';
    return absolute;
}

char *manifest_resolve_url(const char *base, const char *url) {
    char *file = decode(without_prefix(without_prefix(url, "file:"), "//localhost"));
    char *path = memory_format("%.*s%s", *file == '/' ? 0 : (int)(strrchr(base, '/') + 1 - base), base, file);
    free(file);
    return normalize(path);
}
