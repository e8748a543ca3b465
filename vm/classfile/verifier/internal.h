/* What the files of the verifier share. Every check gives false with the error set. */
#pragma once
#include "bytecode.h"
#include "vm/classfile/verifier/verifier.h"
#include <stdio.h>

/* A verification type (JVMS 4.10.1.2). The low bits give its sort. A class or array is the offset of its name, so no
 * class is loaded until two different names must be compared. */
typedef uint32_t VType;
enum { SORT_NAMED, SORT_SIMPLE, SORT_NEW, SORT_RETURN_ADDRESS, SORT_BITS = 2 };
#define VTYPE(sort, value) ((VType)(value) << SORT_BITS | (sort))
enum {
    VT_TOP = 0,
    VT_INT = VTYPE(SORT_SIMPLE, 0),
    VT_FLOAT = VTYPE(SORT_SIMPLE, 1),
    VT_LONG = VTYPE(SORT_SIMPLE, 2),
    VT_DOUBLE = VTYPE(SORT_SIMPLE, 3),
    VT_HALF = VTYPE(SORT_SIMPLE, 4), /* The second slot of a long or double. */
    VT_NULL = VTYPE(SORT_SIMPLE, 5),
    VT_UNINITIALIZED_THIS = VTYPE(SORT_SIMPLE, 6),
    VT_VOID = VTYPE(SORT_SIMPLE, 7),
};

static inline unsigned vtype_sort(VType type) { return type & ((1 << SORT_BITS) - 1); }
/* The offset of the `new` that made the object, or of the subroutine that the address returns from. */
static inline uint32_t vtype_bci(VType type) { return type >> SORT_BITS; }
static inline VType vtype_named(const Symbol *name) { return space_offset(name); }
#define VTYPE_OF(literal) vtype_named(SYMBOL(literal))
#define VT_OBJECT VTYPE_OF("java/lang/Object")
#define VT_THROWABLE VTYPE_OF("java/lang/Throwable")
static inline const Symbol *vtype_name(VType type) { return (const Symbol *)(space_base + type); }
static inline bool vtype_is_named(VType type) { return type && vtype_sort(type) == SORT_NAMED; }
static inline bool vtype_is_array(VType type) { return vtype_is_named(type) && vtype_name(type)->text[0] == '['; }
static inline bool vtype_is_wide(VType type) { return type == VT_LONG || type == VT_DOUBLE; }
static inline bool vtype_is_initialized(VType type) { return vtype_is_named(type) || type == VT_NULL; }
static inline bool vtype_is_reference(VType type) {
    return vtype_is_initialized(type) || type == VT_UNINITIALIZED_THIS || vtype_sort(type) == SORT_NEW;
}

/* A descriptor's types. A field's has no parameters. */
typedef struct {
    VType result;
    uint32_t count, slots;
    VType parameters[];
} Signature;

/* The types at one point of a method. */
typedef struct {
    VType *locals, *stack;
    /* For each subroutine that control is in, Verifier.call_size words: its offset, then a bit for each local that has
     * been written since it was entered. */
    uint32_t *calls;
    uint32_t local_count; /* The locals from here on are top. */
    uint32_t depth, call_count;
    bool this_is_uninitialized;
} TypeFrame;

enum { AT_INSTRUCTION = 1, AT_BLOCK = 2, AT_CHANGE = 4 /* The block must be run again. */ };

typedef struct Verifier Verifier;
/* Takes account of control reaching `target` with `frame`. */
typedef bool FlowFunction(Verifier *v, uint32_t target, const TypeFrame *frame);

struct Verifier {
    const Class *cls;
    VType this_type;
    ClassFinder *find;
    void *context;
    Error *error;
    char *message; /* The whole of it, which may be too long for `error`. */
    bool class_is_missing, stack_map_is_malformed;
    bool infers;                  /* No stack maps are used, and the rules are those of the older verifier. */
    const Signature **signatures; /* By pool index of the descriptor; filled on demand. */
    SymbolHolder symbols;         /* The names of types that the class does not spell out. */
    Arena class_arena;

    /* The method at hand. */
    const Method *method;
    const MethodBody *body;
    Arena arena;
    size_t saved_words;
    Insn insn;
    uint8_t *marks;    /* AT_* for each offset, and for the end of the code. */
    TypeFrame **saved; /* By offset: the stack map's frames, or what has been inferred so far. */
    TypeFrame frame;
    uint32_t depth_before; /* Of its stack, when the instruction began. */
    VType return_type;
    uint32_t call_size;
    uint16_t *exits;     /* By offset of a subroutine: that of its ret, or 0. */
    bool locals_changed; /* Since the exception handlers last saw them. */
};

/* Why a method is refused. Only `problem` is required. */
typedef struct {
    const char *problem;
    const char *inferred; /* The older verifier's words, where they differ. */
    const char *reason;
    const TypeFrame *frame, *map; /* To show: the current one, and the stack map's for `target`. */
    uint32_t target;
    bool is_at_target;    /* The place to show is `target`, not the instruction at hand. */
    bool frame_is_of_map; /* `frame` is for `target`. */
    bool is_format_error, names_method;
} Fault;

/* report.c. The texts last as long as the method is at hand. */
void verifier_report(Verifier *v, const Fault *fault) __attribute__((cold));
#define VERIFY_FAIL(v, ...) (verifier_report(v, &(Fault){.problem = __VA_ARGS__}), false)
#define FORMAT_FAIL(v, ...) VERIFY_FAIL(v, __VA_ARGS__, .is_format_error = true, .names_method = true)
const char *verifier_text(Verifier *v, const char *format, ...) PRINTF_LIKE(2) __attribute__((cold));
const char *vtype_text(Verifier *v, VType type);
static inline const char *half_text(VType wide) { return wide == VT_LONG ? "long_2nd" : "double_2nd"; }
/* A type, and where it comes from. */
const char *local_text(Verifier *v, const TypeFrame *frame, uint32_t index);
const char *operand_text(Verifier *v, const TypeFrame *frame, uint32_t index);
const char *constant_text(Verifier *v, uint16_t index);
/* A reason. `wanted` is NULL where no one type would do. */
const char *mismatch_text(Verifier *v, const char *found, const char *wanted);

static inline bool verifier_is_instruction(const Verifier *v, uint32_t bci) {
    return bci < v->body->code_length && v->marks[bci] & AT_INSTRUCTION;
}

/* types.c. A class that cannot be loaded gives false or top, and sets class_is_missing. */
VType vtype_of_letter(char letter); /* For primitives and void. */
VType vtype_of_class(const Verifier *v, uint16_t pool_index);
VType vtype_component(Verifier *v, VType array);
VType vtype_array_of(Verifier *v, VType named); /* Top if there can be no such array. */
const Signature *signature_parse(Verifier *v, const Symbol *descriptor);
const Signature *signature_of_member(Verifier *v, uint16_t pool_index);
const Class *verifier_superclass_named(const Verifier *v, VType type);
bool vtype_is_assignable_slow(Verifier *v, VType from, VType to);
static inline bool vtype_is_assignable(Verifier *v, VType from, VType to) {
    return from == to || to == VT_TOP || vtype_is_assignable_slow(v, from, to);
}
VType vtype_merge(Verifier *v, VType a, VType b);

/* type_frame.c. Those without a frame parameter work on Verifier.frame. */
static inline VType type_frame_local(const TypeFrame *frame, uint32_t index) {
    return index < frame->local_count ? frame->locals[index] : VT_TOP;
}
void type_frame_enter_method(Verifier *v);
void type_frame_set_slot(Verifier *v, uint32_t index, VType type);
void type_frame_set_local(Verifier *v, uint32_t index, VType type); /* One slot or two. */
void type_frame_replace(Verifier *v, VType from, VType to);
bool type_frame_push(Verifier *v, VType type);
bool type_frame_pop(Verifier *v, VType wanted);
/* The same, with the older verifier's words for an object of the wrong class. */
bool type_frame_pop_object(Verifier *v, VType wanted, const char *inferred);
bool type_frame_pop_slot(Verifier *v, VType *found);
/* Fails for the slot that was popped last. */
bool type_frame_refuse_operand(Verifier *v, const char *problem, const char *wanted, const char *inferred)
    __attribute__((cold));
bool type_frame_refuse_overflow(Verifier *v) __attribute__((cold));
/* Keeps a copy of `frame` as Verifier.saved[bci]. */
bool type_frame_save(Verifier *v, uint32_t bci, const TypeFrame *frame);
void type_frame_restore(Verifier *v, uint32_t bci);

/* constraints.c: what holds whatever the types are (JVMS 4.9.1). */
bool mark_instructions(Verifier *v);
bool check_handlers(Verifier *v);
bool check_variable_ranges(Verifier *v);
bool check_operands(Verifier *v);
bool check_local(Verifier *v);

/* effects.c and members.c: what Verifier.insn does to Verifier.frame, given that its operands have been checked. */
bool apply_instruction(Verifier *v);
/* The older verifier's words for a local that holds the wrong type. */
const char *inferred_local_fault(Verifier *v, VType found, bool wants_wide);
bool apply_field_access(Verifier *v);
bool apply_invocation(Verifier *v);

/* verifier.c */
bool flow_to_targets(Verifier *v, FlowFunction *flow);
bool flow_to_handlers(Verifier *v, FlowFunction *flow);
/* Applies the instruction and calls `flow` for its exception handlers and its targets, but not for the next one. */
bool flow_through_instruction(Verifier *v, FlowFunction *flow);

/* type_check.c and inference.c: the two ways to verify a method. */
bool check_types(Verifier *v);
bool infer_types(Verifier *v);
void write_stack_map(const Verifier *v, FILE *out);
