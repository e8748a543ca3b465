/* What lasts only while the tool works: scratch folders and child processes. However it exits, and on the signals that
 * ask it to, the processes are killed and the folders removed. */
#pragma once
#include "tools/common/words.h"
#include <stdbool.h>

/* Call first. `output` is absolute, and the main scratch folder is made beside it, so that renaming moves things. */
void scratch_set_up(const char *output);
/* Makes a further folder beside `path`, which only the user can enter. */
const char *scratch_folder_beside(const char *path);
const Words *scratch_folders(void);
/* In the main scratch folder. */
char *scratch_path(const char *name);

/* Runs a command in the current folder, with no input, and gives its status. What it leaves running gets SIGTERM, and
 * is waited for. Releases `words`. */
int scratch_run(Words words);
/* The lines of the last command's stdout. */
Words scratch_output(void);
/* Prints the end of what the last command wrote. */
void scratch_show_output(void);
/* Runs a command that must succeed, or else stops and names it as `what`. */
void scratch_run_step(const char *what, Words words);
