/* Lists of arguments. A list owns its array, but not the strings. */
#pragma once
#include "base/memory.h"

typedef VEC(const char *) Words;

void words_append(Words *words, const Words *more);
/* Adds the words of a list that ends with NULL. */
void words_add_list(Words *words, const char *const *list);
#define WORDS_ADD(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})
bool words_contain(const Words *words, const char *word);
/* One word for each line of the file, and none if there is no such file. */
Words words_read(const char *path);
