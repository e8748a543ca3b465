/* Whether a class that names a jar as its code source is in it. A generator can name one too, and the strings of what
 * it makes must not be stored. One thread calls in. */
#pragma once
#include "ram_class.h"

/* `url` is the jar's. */
bool claim_holds(const Symbol *url, const Class *cls);
/* Closes the jars. */
void claims_end(void);
