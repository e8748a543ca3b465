/* The names of the -XX flags that each release's HotSpot takes. In `names` each has a space before and after it. A row
 * of zeros ends each table. */
#pragma once
#include "vm/options/flags.h"

typedef struct {
    const char *releases;
    FlagType type;
    FlagKind kind;
    const char *names;
} FlagGroup;

typedef struct {
    const char *releases;
    FlagStanding standing;
    const char *since;
    const char *names;
} FlagNotice;

extern const FlagGroup flag_groups[];
extern const FlagNotice flag_notices[];
