#include "shell.h"
#include "tools/common/text.h"
#include <ctype.h>

static bool is_plain(const char *word) {
    const char *at = word;
    while (isalnum((unsigned char)*at) || (*at && strchr("%+,-./:=@_", *at))) at++;
    return *word && !*at;
}

/* Whether the word gets through a terminal, JSON and XML unchanged. */
static bool is_printable(const char *word) {
    char *text = text_as_utf8(word);
    bool printable = !strcmp(text, word);
    for (; *word; word++) printable &= !iscntrl((unsigned char)*word) && !text_is_barred_from_xml(word);
    free(text);
    return printable;
}

static void print_quoted(FILE *stream, const char *word) {
    const bool escapes = !is_printable(word);
    fputs(escapes ? "$'" : "'", stream);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (escapes && (!isprint(*at) || *at == '\'' || *at == '\\'))
            fprintf(stream, "\\%03o", *at);
        else if (*at == '\'')
            fputs("'\\''", stream);
        else
            fputc(*at, stream);
    }
    fputc('\'', stream);
}

char *shell_join(const Words *words) {
    char *line;
    size_t length;
    FILE *stream = open_memstream(&line, &length);
    for (size_t i = 0; i < words->count; i++) {
        if (i) fputc(' ', stream);
        if (is_plain(words->items[i]))
            fputs(words->items[i], stream);
        else
            print_quoted(stream, words->items[i]);
    }
    fclose(stream);
    return line;
}
