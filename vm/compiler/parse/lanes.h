/* The values of the Vector API in the graph, and the operations on their lanes.
 *
 * A vector's type gives only its size, and each IR_VECTOR says what it takes the lanes for. A mask is a long with a bit
 * for each lane. Only hot JIT code has either. The functions that build nodes need no scope, and give NULL if the
 * processor lacks the operation or an operand is NULL, so that a caller need only test the last result. */
#pragma once
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/vector.h"

/* A type of lane, and how many there are. */
typedef struct {
    JavaType type;
    uint32_t count;
} Lanes;
static inline uint32_t lanes_size(Lanes lanes) { return lanes.count * type_size(lanes.type); }
static inline int64_t lanes_all_bits(Lanes lanes) { return (int64_t)(UINT64_MAX >> (64 - lanes.count)); }

/* What the instances of a class of vectors or masks hold. */
typedef struct {
    Class *cls; /* NULL if it is no such class, is not initialized, or has more lanes than the processor. */
    Lanes lanes;
    bool is_mask;
} Species;
Species species_of(Class *cls);
/* That of its value in the graph. */
static inline JavaType species_type(Species species) {
    return species.is_mask ? TYPE_LONG : vector_type(lanes_size(species.lanes));
}

/* `bits` is a long, with a lane's bits at its low end. */
Node *lanes_broadcast(Builder *b, Lanes lanes, Node *bits);
/* Integers from 0 upwards. */
Node *lanes_indexes(Builder *b, Lanes lanes);
/* These take the IrOp of the scalar operation. */
Node *lanes_unary(Builder *b, Lanes lanes, IrOp op, Node *vector);
Node *lanes_binary(Builder *b, Lanes lanes, IrOp op, Node *left, Node *right);
Node *lanes_fma(Builder *b, Lanes lanes, Node *left, Node *right, Node *addend);
/* By an int that is in range. It may also be an IR_ROTATE_RIGHT. */
Node *lanes_shift(Builder *b, Lanes lanes, IrOp op, Node *vector, Node *count);
/* Both give a lane's bits as a long, extended with their sign. Floats are added and multiplied in the lanes' order. */
Node *lanes_reduce(Builder *b, Lanes lanes, IrOp op, Node *vector);
Node *lanes_extract(Builder *b, Lanes lanes, Node *vector, uint32_t index);
/* Drops the first `count` lanes, and fills up with zeros. */
Node *lanes_slide(Builder *b, Lanes lanes, Node *vector, uint32_t count);
/* Both cut off or fill up with zeros. The first keeps the bits, and the second converts each lane as Java does. */
Node *lanes_resize(Builder *b, Node *vector, uint32_t size, uint32_t new_size);
Node *lanes_convert(Builder *b, Lanes from, Lanes to, Node *vector, bool is_unsigned);

Node *lanes_compare(Builder *b, Lanes lanes, Condition condition, Node *left, Node *right);
Node *lanes_blend(Builder *b, Lanes lanes, Node *mask, Node *yes, Node *no);
/* A mask from and to the booleans that start at a place. */
Node *mask_load(Builder *b, Lanes lanes, Place booleans);
void mask_store(Builder *b, Lanes lanes, Place booleans, Node *mask);
