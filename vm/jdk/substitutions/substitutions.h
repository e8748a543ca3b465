/* The one table of the JDK's methods that C or the compiler stands in for. Its rows are in table.def, and
 * docs/internals/substitutions.md explains them. Nothing here collects garbage or runs Java. */
#pragma once
#include "vm/core/classes/substitute.h"

/* By Method.substitute. */
extern const Substitute substitutes[MAX_SUBSTITUTES];

/* For a boot class that has just been parsed: marks each method that has a row, if its body is one that was reviewed.
 */
void substitutions_attach(Class *draft);

/* For -verbose:substitutions, once the modules are defined: prints what becomes of each row on this JDK. */
void substitutions_report(void);
