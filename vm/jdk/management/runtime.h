/* What the runtime bean shares with the counters. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* When the VM started, since the epoch. It gives the same each time. */
int64_t runtime_start_millis(void);
/* The words of the file that -XX:Flags names, or else all other options, with spaces between. The caller frees it. */
char *runtime_join_options(bool of_flags_file);
