/* The files that a tool is asked to write its results to. Each function stops with the cause if it fails. */
#pragma once
#include <stdio.h>

/* For the start, as the results take minutes. `path` may be NULL. */
void report_file_check(const char *path);

FILE *report_file_open(const char *path);
void report_file_close(FILE *file, const char *path);

/* Writes any bytes as XML text, or as an attribute's value. What XML cannot hold becomes U+FFFD. */
void report_file_print_xml(FILE *file, const char *bytes);
