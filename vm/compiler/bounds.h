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

/* For a shift by a number. That may have taken the place of a phi or a field, and so be out of range. */
static inline int shift_count(const Node *shift) {
    return (int)node_resolved(shift->inputs[1])->bits & (shift->type == TYPE_LONG ? 63 : 31);
}

static inline bool bounds_contain(Bounds outer, Bounds inner) {
    return outer.least <= inner.least && inner.most <= outer.most;
}
static inline bool is_never_negative(const Node *value) { return bounds_of(value).least >= 0; }
