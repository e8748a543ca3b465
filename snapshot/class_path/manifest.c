#include "snapshot/class_path/manifest.h"
#include "base/text.h"
#include <ctype.h>
#include <strings.h>
#include <sys/param.h>

char *manifest_class_path(Bytes manifest) { return manifest_value(manifest, "Class-Path: "); }

static int by_text(const void *a, const void *b) { return strcasecmp(*(char *const *)a, *(char *const *)b); }

/* The library logs a warning for an attribute that a section has twice, and joins the sections of one name. */
bool manifest_is_plain(Bytes manifest) {
    if (!manifest.length) return true;
    if (memchr(manifest.data, '\0', manifest.length)) return false;
    VEC(char *) keys = {0};
    ByteVec line = {0};
    char *section = memory_allocate(1);
    for (bool starts_section = false; manifest.length && manifest_take_line(&manifest, &line); line.count = 0) {
        const char *text = (const char *)line.items;
        if (*text && starts_section) {
            free(section);
            section = memory_format("%s", text);
        } else if (*text) {
            VEC_PUSH(&keys, memory_format("%s\n%.*s", section, (int)strcspn(text, ":"), text));
        }
        starts_section = !*text;
    }
    bool is_plain = !manifest.length;
    if (keys.count) qsort(keys.items, keys.count, sizeof *keys.items, by_text);
    for (size_t i = 1; i < keys.count; i++) is_plain &= by_text(&keys.items[i - 1], &keys.items[i]) != 0;
    while (keys.count) free(keys.items[--keys.count]);
    free(keys.items);
    free(line.items);
    free(section);
    return is_plain;
}

static const char *without_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

char *manifest_decode_url(const char *url) {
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
    const char *spelled = without_prefix(without_prefix(url, "file:"), "//localhost");
    char *file = manifest_decode_url(text_starts_with(spelled, "///") ? spelled + strlen("//") : spelled);
    if (*file == '/') return file; /* The library leaves the dots of an absolute path to the kernel. */
    char *path = memory_format("%.*s%s", (int)(strrchr(base, '/') + 1 - base), base, file);
    free(file);
    return normalize(path);
}

bool manifest_url_is_plain(const char *base, const char *url) {
    for (const char *at = url; *at; at++)
        if (*at & 0x80 || !(isalnum(*at) || strchr("/._-+", *at))) return false;
    if (strstr(url, "//")) return false;
    if (text_starts_with(url, "./")) url += strlen("./");
    /* Releases differ in where a ".." leads from the root. */
    for (const char *slash = base; text_starts_with(url, "../"); url += strlen("../"))
        if (!(slash = strchr(slash + 1, '/'))) return false;
    return *url && *url != '.' && !strstr(url, "/.");
}

char *manifest_file_of_url(const char *url) {
    const char *outer = without_prefix(without_prefix(url, "jar:"), "nested:");
    size_t length = strlen(outer);
    if (outer != url) length = strcspn(outer, "!");
    if (outer != url && length && outer[length - 1] == '/') length--;
    char *spelled = memory_format("%.*s", (int)length, outer), *file = manifest_resolve_url("/", spelled);
    free(spelled);
    return file;
}
