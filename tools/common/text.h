/* Putting any bytes that a user gave, or that a program printed, into a report. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* A copy that is valid UTF-8: a byte that is no part of a character becomes U+FFFD. Release it with free. */
char *text_as_utf8(const char *bytes);

/* Whether the character at `at` is U+FFFE or U+FFFF. */
bool text_is_barred_from_xml(const char *at);

/* Prints each line after four spaces. */
void text_print_indented(FILE *stream, const char *text);

/* A JSON string of any bytes, or NULL for NULL. */
json_t *json_text(const char *bytes);
/* Writes the file, or stops. Releases `document`. */
void json_save(json_t *document, const char *path);
