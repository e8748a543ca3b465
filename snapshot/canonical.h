/* What -Xsnapshot:reproducible changes, so that a snapshot depends on which methods ran, but not on their order, on how
 * often they ran or on what they saw. */
#pragma once
#include "snapshot/choose.h"

/* By name and content. */
void canonical_sort(ClassVec *classes);
/* Gives a method that has run the profile that its bytecode alone decides. */
void canonical_flatten_profile(Method *method);
