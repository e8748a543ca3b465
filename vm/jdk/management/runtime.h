/* What the runtime bean shares with the counters. */
#pragma once
#include <stdint.h>

/* When the VM started, since the epoch. It gives the same each time. */
int64_t runtime_start_millis(void);
