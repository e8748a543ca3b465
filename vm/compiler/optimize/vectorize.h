/* What the vectorizer has found out about a loop. vectorize.c makes the plan, and kernels.c its kernels. */
#pragma once
#include "vm/compiler/optimize/loop.h"
#include "vm/compiler/vector.h"

enum { MOST_ACCESSES = 24, MOST_STOPS = 6, MOST_KERNELS = 3 };

/* Evenly spaced elements, one for each turn. Accesses whose indexes differ by a constant share a stream. */
typedef struct {
    Node *array;  /* NULL for native memory. An Unsafe access may have any object, or null. */
    Linear index; /* An int that counts elements, or for an Unsafe access a long that counts bytes. */
    JavaType element;
    uint32_t stride; /* In bytes. Only loads may leave gaps. */
} Stream;

typedef struct {
    const Node *node;
    uint32_t stream;
    int64_t displacement; /* From the stream, in bytes. */
} Access;

typedef struct {
    Node *reduced; /* The header's phi whose reduction this computes, or NULL. */
    VectorKernel *steps;
    uint32_t input_count;
    Node *inputs[MOST_VECTOR_INPUTS]; /* Those of its node. The turns and the streams are filled in last. */
    Node *node;
} Kernel;

struct VectorPlan {
    Loop *loop;
    const Counter *counter;
    uint32_t lanes, stream_count, access_count, stop_count, kernel_count;
    uint32_t group; /* How many lanes stand for one turn: more than one if the source has unrolled the loop. */
    bool descends;
    Stream streams[MOST_STREAMS];
    Access accesses[MOST_ACCESSES]; /* In the order of the body. */
    const Node *stops[MOST_STOPS];  /* The checks and exits besides the counter's. The first kernel has them. */
    Kernel kernels[MOST_KERNELS];
};

/* Fills in the steps and the scalar inputs. False if the body cannot be done in the plan's number of lanes. */
bool kernel_translate(const VectorPlan *plan, Kernel *result);
