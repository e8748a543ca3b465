/* Printing an answer on stdout. Text and JSON come from the same facts, so neither can lack one. */
#pragma once
#include <jansson.h>

void print_as_json(json_t *facts);
/* A line for each plain member, and a table for each array of objects. */
void print_as_text(json_t *facts);
