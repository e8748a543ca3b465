/* What makes a snapshot reproducible, so that it depends on which methods ran, but not on their order, on how
 * often they ran or on what they saw. */
#pragma once
#include "bytecode.h"
#include "loader.h"

/* By name and content. */
void canonical_sort(ClassVec *classes);
/* Replaces the profile of each method that ran by a guess. The classes are sorted, and linked as far as they can be. */
void canonical_guess_profiles(const ClassVec *classes);
