/* The collector's policies, the default first. gc/policy.c defines each. */
#pragma once

#define GC_POLICIES(X, between)          \
    X(generational) between X(marksweep) \
    between X(nogc)

/* Their names in one string literal. */
#define GC_POLICY_NAME(name) #name
#define GC_POLICY_NAMES(between) GC_POLICIES(GC_POLICY_NAME, between)
