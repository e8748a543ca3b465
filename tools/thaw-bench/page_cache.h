/* Makes the next reader of one file go to the disk. */
#pragma once
#include <stdbool.h>

/* False if a page stays in memory, as on tmpfs or while another process maps the file. */
bool page_cache_evict(const char *path);
