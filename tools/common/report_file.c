#include "report_file.h"
#include "process.h"
#include "text.h"
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

void report_file_check(const char *path) {
    if (!path) return;
    struct stat status;
    const bool exists = !stat(path, &status);
    if (exists && S_ISDIR(status.st_mode)) stop("cannot write %s: it is a folder", path);
    char *copy = memory_format("%s", path);
    if (access(exists ? path : dirname(copy), W_OK)) stop("cannot write %s: %m", path);
    free(copy);
}

FILE *report_file_open(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file) stop("cannot write %s: %m", path);
    return file;
}

void report_file_close(FILE *file, const char *path) {
    if (ferror(file) || fclose(file)) stop("cannot write %s: %m", path);
}

/* XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF. */
void report_file_print_xml(FILE *file, const char *bytes) {
    char *text = text_as_utf8(bytes);
    for (const char *at = text; *at; at++) {
        if (strchr("<>&\"\t\n\r", *at)) {
            fprintf(file, "&#%d;", *at);
        } else if ((unsigned char)*at < ' ') {
            fputs("\uFFFD", file);
        } else if (text_is_barred_from_xml(at)) {
            fputs("\uFFFD", file);
            at += 2;
        } else {
            fputc(*at, file);
        }
    }
    free(text);
}
