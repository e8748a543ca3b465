/* The library's bootstrap methods whose call sites are linked in C. */
#pragma once
#include "vm/jdk/invoke/site.h"

typedef struct {
    const char *owner, *name, *descriptor;
    Method *(*spin)(const Site *site);
    bool sites_share; /* Whether instructions with one constant may call one method. */
} KnownBootstrap;

/* NULL if the site has another bootstrap method, or none. */
const KnownBootstrap *bootstrap_recognize(const Site *site);
/* Whether its bytecode is what the table of substitutions expects. `t` may be NULL. False may come with an exception.
 */
bool bootstrap_may_be_bypassed(Thread *t, const KnownBootstrap *known);
