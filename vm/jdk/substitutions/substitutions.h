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

/* The classes whose code the hash of a substituted method covers. The caller frees the list. */
ClassNames substitutions_classes_of(const Method *method);

/* These concern the intrinsics, expansions and bootstraps whose hash may cover a method of `cls`, and need the world
 * stopped. The first follows an agent's change: each stands in only while its hash is a reviewed one. After the second
 * none does again, so that a debugger sees the bytecode run. */
void substitutions_review(const Class *cls);
void substitutions_withdraw(const Class *cls);
