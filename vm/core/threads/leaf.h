/* Leaves: C functions that run in place of a library method, with no frame. The interpreter and compiled code both call
 * them. A leaf neither throws, polls, collects garbage nor runs Java, and does not count on its class being initialized
 * unless it has a receiver.
 *
 * It takes the method's arguments, receiver first, each as a Ref, int32_t or int64_t, and a float or double as its
 * bits. It gives its result likewise. A leaf that refuses has changed nothing, and the method itself runs instead. */
#pragma once
#include "ram_class.h"

typedef enum {
    LEAF_TOTAL,   /* Never refuses. Of all that Java can see, it changes at most the elements of primitive arrays. */
    LEAF_CHECKED, /* Likewise, but refuses bad arguments, which costs compiled code a trap. */
    LEAF_PARTIAL, /* May refuse whatever it likes, and change anything. */
} LeafKind;

/* One that can refuse gives a Ref, and refuses with null; or an int32_t, even for a void method, and refuses with this.
 * If that is also the true result, the method just finds it again. */
enum { LEAF_REFUSED = INT32_MIN };

enum { MAX_LEAVES = 256, MAX_LEAF_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    const void *function;
    uint32_t name_length;
    LeafKind kind;
} Leaf;

/* The executable and libjvm.so share snapshots, so they must number their leaves alike. Clang never reorders. */
#if __has_attribute(no_reorder)
#define LEAF_IN_ORDER __attribute__((no_reorder))
#else
#define LEAF_IN_ORDER
#endif

/* `name` is "class.method(" and as much of the descriptor as tells the method from its overloads. A name that the JDK
 * lacks does no harm. A native method needs a NATIVE as well, unless its leaf is total. */
#define LEAF(kind, function, name) LEAF_ENTRY(kind, function, name, __COUNTER__)
#define LEAF_ENTRY(kind, function, name, number) LEAF_ENTRY_NUMBERED(kind, function, name, number)
#define LEAF_ENTRY_NUMBERED(kind, function, name, number)                                         \
    static const Leaf leaf_entry_##number __attribute__((used, section("vm_leaves"), aligned(8))) \
    LEAF_IN_ORDER = {name, function, sizeof(name) - 1, kind}

/* The linker makes these for the section. A leaf's index is the same in every run of one build. */
extern const Leaf leaves[] __asm__("__start_vm_leaves") __attribute__((visibility("hidden")));
extern const Leaf leaves_end[] __asm__("__stop_vm_leaves") __attribute__((visibility("hidden")));

/* Gives their leaves to the methods of a boot class that has just been parsed. Bytecode that is not the JDK's own may
 * mean something else, so it keeps running. */
void leaf_attach_all(const Class *draft, bool is_from_image);
/* The index of a leaf that serves an instruction, and has its name. */
uint16_t leaf_named(const char *name);
/* Runs the leaf of a METHOD_HAS_LEAF. False if it refuses. `result` may be one of the arguments. */
bool leaf_call(const Method *method, const Value *args, Value *result);
