/* What an integer's own definition says about its value, wherever it is used. */
#pragma once
#include "vm/compiler/ir.h"

typedef struct {
    int64_t least, most;
} Bounds;

/* For an integer type, narrow ones too. */
Bounds bounds_of_type(JavaType type);
/* For an int or a long. */
Bounds bounds_of(const Node *value);

static inline bool bounds_contain(Bounds outer, Bounds inner) {
    return outer.least <= inner.least && inner.most <= outer.most;
}
static inline bool is_never_negative(const Node *value) { return bounds_of(value).least >= 0; }
