/* Commands for a user to paste into a shell. Release each with free. */
#pragma once
#include "result.h"

/* One line of valid UTF-8 that a shell reads as exactly these words. */
char *shell_join(const Words *words);

/* Runs the result's cell again, and what it needs, from any folder. */
char *shell_reproduction(const Settings *settings, const Result *result);
