/* The commands. Each takes its operands, which end with NULL, and stops at bad input. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    json_t *facts;    /* An object, which is printed as JSON or as text. */
    bool is_negative; /* The exit status is 1. */
} Answer;

Answer command_info(char **operands);
Answer command_classes(char **operands);
Answer command_verify(char **operands);
Answer command_diff(char **operands);
Answer command_explain(char **operands);
Answer command_write(char **operands);
Answer command_cache(char **operands);
