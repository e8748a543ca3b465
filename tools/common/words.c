#include "words.h"
#include <stdio.h>

void words_append(Words *words, const Words *more) {
    for (size_t i = 0; i < more->count; i++) VEC_PUSH(words, more->items[i]);
}

void words_add_list(Words *words, const char *const *list) {
    for (; list && *list; list++) VEC_PUSH(words, *list);
}

bool words_contain(const Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (!strcmp(words->items[i], word)) return true;
    return false;
}

Words words_read(const char *path) {
    Words lines = {0};
    FILE *file = fopen(path, "re");
    if (!file) return lines;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;)
        VEC_PUSH(&lines, memory_format("%.*s", (int)strcspn(line, "\r\n"), line));
    free(line);
    fclose(file);
    return lines;
}
