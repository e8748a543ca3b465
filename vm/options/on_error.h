/* What an operator has asked for when the VM fails. In commands and names, %p stands for the process's ID and %% for a
 * percent sign. Nothing here allocates or locks, so a signal handler may call in. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* False, with errno set, if the result is too long. */
bool on_error_expand(const char *text, size_t length, char expanded[PATH_MAX]);
/* Runs the shell commands in `commands`, which semicolons or line ends separate, one after the other, and says so on
 * stdout. `flag` is the name of the flag that gave them. NULL stands for none. */
void on_error_run(const char *flag, const char *commands);
/* Creates the file that -XX:ErrorFile names, and says where it is on stderr. -1 if there is none, or on failure. */
int on_error_open_file(void);
