/* Commands for a user to paste into a shell. */
#pragma once
#include "tools/common/words.h"

/* One line of valid UTF-8 that a shell reads as exactly these words. Release it with free. */
char *shell_join(const Words *words);
