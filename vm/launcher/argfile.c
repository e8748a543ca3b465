#include "vm/launcher/argfile.h"
#include <stdio.h>

#define LINE_ENDS "\r\n"
#define BLANKS " \t\f" LINE_ENDS

typedef VEC(char) Text;

static void finish(Text *word, Arguments *arguments) {
    VEC_PUSH(word, '\0');
    VEC_PUSH(arguments, word->items);
}

static char unescape(char letter) {
    static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
    const char *const found = strchr(letters, letter);
    return found ? meanings[found - letters] : letter;
}

/* `at` is an opening quote. The end of the line closes it too. Returns what follows. */
static const char *read_quoted(const char *at, Text *word) {
    const char quote = *at++;
    while (*at && !strchr(LINE_ENDS, *at)) {
        const char letter = *at++;
        if (letter == quote) break;
        if (letter != '\\')
            VEC_PUSH(word, letter);
        else if (strchr(LINE_ENDS, *at))
            at += strspn(at, BLANKS);
        else
            VEC_PUSH(word, unescape(*at++));
    }
    return at;
}

void argfile_split(const char *text, Arguments *arguments) {
    for (const char *at = text; *(at += strspn(at, BLANKS));) {
        Text word = {0};
        while (!strchr("#" BLANKS, *at)) {
            if (*at == '"' || *at == '\'')
                at = read_quoted(at, &word);
            else
                VEC_PUSH(&word, *at++);
        }
        if (*at != '#') {
            finish(&word, arguments);
            continue;
        }
        free(word.items); /* `java` drops a word that runs into a comment. */
        at += strcspn(at, LINE_ENDS);
    }
}

char *argfile_read_text(const char *path, Error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    FILE *const file = fopen(path, "re");
    if (!file) {
        error_from_errno(error, "could not open `%s'", path);
        return NULL;
    }
    char *raw = NULL, *text = NULL;
    const ssize_t length = getdelim(&raw, &(size_t){0}, '\0', file);
    if (ferror(file))
        error_from_errno(error, "could not read `%s'", path);
    else if (length > 0 && !raw[length - 1])
        error_set(error, ERR_USAGE, "`%s' has zero bytes, as UTF-16 does: save it as UTF-8", path);
    else
        text = memory_format("%s", length <= 0 ? "" : raw + (strncmp(raw, byte_order_mark, 3) ? 0 : 3));
    fclose(file);
    free(raw);
    return text;
}

bool argfile_read(const char *path, Arguments *arguments, Error *error) {
    char *const text = argfile_read_text(path, error);
    if (!text) return false;
    argfile_split(text, arguments);
    free(text);
    return true;
}

bool argfile_split_quoted(const char *source, const char *text, Arguments *arguments, Error *error) {
    for (const char *at = text; *(at += strspn(at, BLANKS));) {
        Text word = {0};
        char quote = '\0';
        for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
            if (*at == quote)
                quote = '\0';
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else
                VEC_PUSH(&word, *at);
        }
        finish(&word, arguments);
        if (quote) return error_set(error, ERR_USAGE, "Unmatched quote in %s", source);
    }
    return true;
}
