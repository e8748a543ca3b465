/* The interpreter's loop. It is compiled twice, with and without IS_OBSERVED, so that only a VM under a debugger pays
 * for breakpoints, steps and the other events. */
#pragma once
#include "bytecode.h"
#include "hierarchy.h"
#include "loader.h"
#include "profile.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/long_work.h"
#include "vm/core/threads/monitor.h"
#include "vm/interpreter/arithmetic.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/slow_paths.h"

bool observed_call(Thread *t, Method *method, const Value *args, Value *result);
bool observed_resume(Thread *t, InterpretedFrame *frame, Value *result);

/* Reading and writing the slots of each type, named by the letter that its instructions start with. */
typedef int32_t type_i;
typedef int64_t type_l;
typedef float type_f;
typedef double type_d;
typedef Ref type_a;
enum { SLOTS_i = 1, SLOTS_l = 2, SLOTS_f = 1, SLOTS_d = 2, SLOTS_a = 1 };

static inline int32_t get_i(const Slot *at) { return (int32_t)*at; }
static inline Ref get_a(const Slot *at) { return (Ref)*at; }
static inline int64_t get_l(const Slot *at) { return (int64_t)(at[1] << 32 | (uint32_t)at[0]); }
static inline float get_f(const Slot *at) { return (Value){.i = get_i(at)}.f; }
static inline double get_d(const Slot *at) { return (Value){.j = get_l(at)}.d; }

static inline void set_i(Slot *at, int32_t value) { *at = (uint32_t)value; }
static inline void set_a(Slot *at, Ref value) { *at = SLOT_REF | value; }
static inline void set_l(Slot *at, int64_t value) {
    at[0] = (uint32_t)value;
    at[1] = (uint64_t)value >> 32;
}
static inline void set_f(Slot *at, float value) { set_i(at, (Value){.f = value}.i); }
static inline void set_d(Slot *at, double value) { set_l(at, (Value){.d = value}.j); }

static inline Slot *push_value(Slot *sp, JavaType type, Value value) {
    if (type_is_wide(type)) {
        set_l(sp, value.j);
        return sp + 2;
    }
    *sp = (type == TYPE_REF ? SLOT_REF : 0) | value.ref;
    return sp + (type != TYPE_VOID);
}

static inline int slots_of(JavaType type) { return type_is_wide(type) ? 2 : 1; }
static inline Value value_at(const Slot *at, JavaType type) {
    return (Value){.j = type_is_wide(type) ? get_l(at) : (int64_t)*at};
}

/* Turns the slots of a call's arguments into its Values, in place. */
static inline const Value *as_arguments(Slot *slots, const Method *callee) {
    if (callee->arg_count != callee->arg_slots) {
        const char *shape = GET(callee->shape)->text;
        const Slot *from = slots;
        for (int i = 0; i < callee->arg_count; from += slots_of((JavaType)shape[i++]))
            slots[i] = (Slot)value_at(from, (JavaType)shape[i]).j;
    }
    return (const Value *)slots;
}

static inline void count(uint16_t *counter) { *counter = (uint16_t)(*counter + (*counter != UINT16_MAX)); }

/* Counts wrap around. */
static inline bool has_reached(uint32_t count, uint32_t due) { return (int32_t)(count - due) >= 0; }

static inline void note_receiver(ProfileCell *cell, const Class *from, Ref object) {
    const uint32_t receiver = object_header(object)->cls.offset;
    if (cell->receiver.offset == receiver) return;
    const bool is_recorded = !cell->receiver.offset && loader_may_link(class_keeper(from), object_class(object));
    cell->receiver.offset = is_recorded ? receiver : PROFILE_ANY_RECEIVER;
}

static inline Value load_field(const void *address, const Field *field) {
    const Value value = value_load(address, field->type);
    if (field->access & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return value;
}

static inline void store_field(void *address, const Field *field, Value value) {
    if (field->access & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_RELEASE);
    value_store(address, field->type, value);
    if (field->access & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static inline bool is_thawed_stand_in(const Method *method) {
    return method->flags & METHOD_STAND_IN && !class_is_frozen(GET(method->owner));
}

static inline int invoke_length(const uint8_t *pc) { return *pc >= OP_invokeinterface ? 5 : 3; }

/* For the field instruction at frame->pc, whose operands are still on the stack. */
static inline void observe_access(Thread *t, const InterpretedFrame *frame, const Field *field) {
    const bool is_write = *frame->pc == OP_putfield || *frame->pc == OP_putstatic;
    if (!agents_want(is_write ? EVENT_FIELD_MODIFICATION : EVENT_FIELD_ACCESS)) return;
    const Slot *operand = frame->top - (is_write ? slots_of(field->type) : 0);
    const Value stored = is_write ? value_at(operand, field->type) : (Value){0};
    vm_hooks.debugger->accessing(t, field, field->access & ACC_STATIC ? 0 : get_a(operand - 1),
                                 is_write ? &stored : NULL);
}

#define CASE(name) do_##name:
#define DISPATCH()                                                                                \
    do {                                                                                          \
        if (IS_OBSERVED && UNLIKELY(t->is_stepping | profile->jit.has_breakpoints)) goto observe; \
        goto *handlers[*pc];                                                                      \
    } while (0)
#define NEXT(length) \
    pc += (length);  \
    DISPATCH()
/* Shows the frame to the collector and to stack walks. Needed before anything that can collect or throw. */
#define SAVE() (frame->pc = pc, frame->top = sp)
#define TRY(call) \
    if (SAVE(), UNLIKELY(!(call))) goto exception
#define THROW(call) TRY(((call), false))
/* As on HotSpot, a step does not lead into the Java that linking runs. */
#define UNSTEPPED(call)                                    \
    ({                                                     \
        const bool hid_ = IS_OBSERVED && t->hides_steps;   \
        if (IS_OBSERVED) t->hides_steps |= t->is_stepping; \
        const bool succeeded_ = (call);                    \
        if (IS_OBSERVED) t->hides_steps &= hid_;           \
        succeeded_;                                        \
    })
#define OBEY(verdict)               \
    switch (verdict) {              \
    case DEBUG_RELOAD: goto resume; \
    case DEBUG_LEAVE: goto leave;   \
    case DEBUG_GO_ON: break;        \
    }
#define OBSERVE_ACCESS() \
    if (IS_OBSERVED) SAVE(), observe_access(t, frame, field)
#define POP(type) get_##type(sp -= SLOTS_##type)
#define PUSH(type, value)                    \
    ({                                       \
        const type_##type pushed_ = (value); \
        set_##type(sp, pushed_);             \
        sp += SLOTS_##type;                  \
    })
#define INDEX read_be16(pc + 1)
#define CELL (&profile->cells[(uint32_t)(pc - code) / 3])

/* Locals move with their tags, so only the width matters. */
#define LOAD_1(index) (*sp++ = locals[index])
#define LOAD_2(index) (LOAD_1(index), LOAD_1((index) + 1))
#define STORE_1(index) (locals[index] = *--sp)
#define STORE_2(index) (STORE_1((index) + 1), STORE_1(index))
#define LOCAL_CASES(name, move) \
    CASE(name) move(pc[1]);     \
    NEXT(2);                    \
    CASE(name##_0) move(0);     \
    NEXT(1);                    \
    CASE(name##_1) move(1);     \
    NEXT(1);                    \
    CASE(name##_2) move(2);     \
    NEXT(1);                    \
    CASE(name##_3) move(3);     \
    NEXT(1)

#define CONSTANT(name, type, value) \
    CASE(name) PUSH(type, value);   \
    NEXT(1)
#define UNARY(name, from, to, expression) \
    CASE(name) {                          \
        const type_##from a = POP(from);  \
        PUSH(to, expression);             \
    }                                     \
    NEXT(1)
#define MIXED(name, left, right, to, expression) \
    CASE(name) {                                 \
        const type_##right b = POP(right);       \
        const type_##left a = POP(left);         \
        PUSH(to, expression);                    \
    }                                            \
    NEXT(1)
#define BINARY(type, name, expression) MIXED(type##name, type, type, type, expression)
#define DIVISION(type, name, operation)                 \
    CASE(type##name) {                                  \
        const type_##type b = POP(type), a = POP(type); \
        if (UNLIKELY(!b)) goto division_by_zero;        \
        PUSH(type, operation(a, b));                    \
    }                                                   \
    NEXT(1)
#define NUMBER_CASES(type)    \
    BINARY(type, add, a + b); \
    BINARY(type, sub, a - b); \
    BINARY(type, mul, a *b);  \
    UNARY(type##neg, type, type, -a)
#define INTEGER_CASES(type, Unsigned, shift_mask)                                      \
    NUMBER_CASES(type);                                                                \
    DIVISION(type, div, JAVA_DIVIDE);                                                  \
    DIVISION(type, rem, JAVA_REMAINDER);                                               \
    BINARY(type, and, a &b);                                                           \
    BINARY(type, or, a | b);                                                           \
    BINARY(type, xor, a ^ b);                                                          \
    MIXED(type##shl, type, i, type, (type_##type)((Unsigned)a << (b & (shift_mask)))); \
    MIXED(type##shr, type, i, type, a >> (b & (shift_mask)));                          \
    MIXED(type##ushr, type, i, type, (type_##type)((Unsigned)a >> (b & (shift_mask))))
#define FLOATING_CASES(type, remainder)                       \
    NUMBER_CASES(type);                                       \
    BINARY(type, div, a / b);                                 \
    BINARY(type, rem, remainder(a, b));                       \
    UNARY(type##2i, type, i, java_to_int(a));                 \
    UNARY(type##2l, type, l, java_to_long(a));                \
    MIXED(type##cmpl, type, type, i, JAVA_COMPARE(a, b, -1)); \
    MIXED(type##cmpg, type, type, i, JAVA_COMPARE(a, b, 1))

/* Pops an array and an index, and gives the element. */
#define ELEMENT(Element)                                                                               \
    (*({                                                                                               \
        const int32_t index_ = POP(i);                                                                 \
        const Ref array_ = POP(a);                                                                     \
        if (UNLIKELY(!array_ || (uint32_t)index_ >= (uint32_t)array_length(array_))) goto bad_element; \
        (Element *)array_data(array_) + index_;                                                        \
    }))
#define ARRAY_LOAD(name, type, Element)             \
    CASE(name##aload) PUSH(type, ELEMENT(Element)); \
    NEXT(1)
#define ARRAY_CASES(name, type, Element)      \
    ARRAY_LOAD(name, type, Element);          \
    CASE(name##astore) {                      \
        const type_##type stored = POP(type); \
        ELEMENT(Element) = (Element)stored;   \
    }                                         \
    NEXT(1)

#define BRANCH_IF(name, popped, condition) \
    CASE(name) sp -= (popped);             \
    if (condition) goto taken;             \
    count(&CELL->fallen);                  \
    NEXT(3)
#define COMPARISON_CASES(name, relation)          \
    BRANCH_IF(if##name, 1, get_i(sp) relation 0); \
    BRANCH_IF(if_icmp##name, 2, get_i(sp) relation get_i(sp + 1))

/* Copies the top `count` slots to below the `depth` slots under them. */
#define DUPLICATE(name, count, depth)                                               \
    CASE(name) for (int k = 1; k <= (count) + (depth); k++) sp[(count)-k] = sp[-k]; \
    for (int k = 0; (depth) && k < (count); k++) sp[k - (count) - (depth)] = sp[k]; \
    sp += (count);                                                                  \
    NEXT(1)

/* A link that is resolved and passes `is_fit` needs no call. */
#define LINKED(variable, member, is_fit, resolve) \
    variable = GET(pool[INDEX].member);           \
    if (UNLIKELY(!(variable) || !(is_fit))) TRY(UNSTEPPED((variable) = (resolve)))
#define LINKED_FIELD(mask, wanted) \
    LINKED(field, field, (field->access & (mask)) == (wanted), resolve_field_insn(t, frame->body, pc))
#define LINKED_METHOD(is_fit) LINKED(callee, method, is_fit, resolve_invoke_insn(t, frame->body, pc))
/* With no exception, the class has been withdrawn, and the instruction starts again. */
#define INITIALIZE(cls)                                                                                          \
    if (UNLIKELY(class_status(cls) != CLASS_INITIALIZED) && (SAVE(), !UNSTEPPED(class_initialize_slow(t, cls)))) \
    goto resume

/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity): one case for each bytecode. */
static bool run_frame(Thread *t, InterpretedFrame *frame, Value *result) {
#define AS_HANDLER(name, code, ...) [code] = &&do_##name,
    static const void *const handlers[OPCODE_COUNT] = {OPCODES(AS_HANDLER)};
    Class *const from = body_pool(frame->body);
    const PoolEntry *const pool = GET(from->pool);
    const uint8_t *const code = frame->body->code;
    Profile *const profile = profile_of(frame->body);
    Slot *const locals = frame->locals;
    const uint8_t *pc;
    Slot *sp;
    const Field *field;
    const Class *cls;
    Method *callee;
    int32_t operand;
    Ref object;
    Value value;
    ASSERT(!class_is_frozen(from), "a method of frozen %s runs", class_name(from));

resume:
    pc = frame->pc;
    sp = frame->top;
    if (t->exception) goto exception;
    DISPATCH();

observe:
    SAVE();
    OBEY(vm_hooks.debugger->reached(t, frame))
    goto *handlers[*pc];

    /* clang-format off */
    CASE(nop) NEXT(1);
    CONSTANT(aconst_null, a, 0);
    CONSTANT(iconst_m1, i, -1); CONSTANT(iconst_0, i, 0); CONSTANT(iconst_1, i, 1); CONSTANT(iconst_2, i, 2);
    CONSTANT(iconst_3, i, 3); CONSTANT(iconst_4, i, 4); CONSTANT(iconst_5, i, 5);
    CONSTANT(lconst_0, l, 0); CONSTANT(lconst_1, l, 1);
    CONSTANT(fconst_0, f, 0); CONSTANT(fconst_1, f, 1); CONSTANT(fconst_2, f, 2);
    CONSTANT(dconst_0, d, 0); CONSTANT(dconst_1, d, 1);
    CASE(bipush) PUSH(i, (int8_t)pc[1]); NEXT(2);
    CASE(sipush) PUSH(i, (int16_t)INDEX); NEXT(3);
    CASE(ldc) CASE(ldc_w) CASE(ldc2_w)
        operand = *pc == OP_ldc ? pc[1] : INDEX;
        TRY(resolve_constant(t, from, (uint16_t)operand, &value));
        sp = push_value(sp, resolve_constant_type(from, (uint16_t)operand), value);
        NEXT(*pc == OP_ldc ? 2 : 3);

    LOCAL_CASES(iload, LOAD_1); LOCAL_CASES(fload, LOAD_1); LOCAL_CASES(aload, LOAD_1);
    LOCAL_CASES(lload, LOAD_2); LOCAL_CASES(dload, LOAD_2);
    LOCAL_CASES(istore, STORE_1); LOCAL_CASES(fstore, STORE_1); LOCAL_CASES(astore, STORE_1);
    LOCAL_CASES(lstore, STORE_2); LOCAL_CASES(dstore, STORE_2);
    CASE(iinc) set_i(&locals[pc[1]], get_i(&locals[pc[1]]) + (int8_t)pc[2]); NEXT(3);
    CASE(wide)
        operand = read_be16(pc + 2);
        switch (pc[1]) {
        case OP_iinc: set_i(&locals[operand], get_i(&locals[operand]) + (int16_t)read_be16(pc + 4)); NEXT(6);
        case OP_ret: pc = code + get_i(&locals[operand]); DISPATCH();
        case OP_lload: case OP_dload: LOAD_2(operand); NEXT(4);
        case OP_lstore: case OP_dstore: STORE_2(operand); NEXT(4);
        case OP_iload: case OP_fload: case OP_aload: LOAD_1(operand); NEXT(4);
        default: STORE_1(operand); NEXT(4);
        }

    ARRAY_CASES(i, i, int32_t); ARRAY_CASES(l, l, int64_t); ARRAY_CASES(f, f, float); ARRAY_CASES(d, d, double);
    ARRAY_CASES(c, i, uint16_t); ARRAY_CASES(s, i, int16_t);
    ARRAY_LOAD(b, i, int8_t); ARRAY_LOAD(a, a, Ref);
    CASE(bastore) {
        operand = POP(i);
        int8_t *element = &ELEMENT(int8_t);
        *element = (int8_t)type_narrow(object_class(get_a(sp))->element_type, operand);
    } NEXT(1);
    CASE(aastore) {
        object = POP(a);
        Ref *element = &ELEMENT(Ref);
        if (object && !class_is_subtype(object_class(object), GET(object_class(get_a(sp))->component)))
            THROW(throw_failed_check(t, FAILED_STORE, space_offset(object_class(object)), 0));
        ref_store(element, object);
    } NEXT(1);
    CASE(arraylength)
        if (!(object = POP(a))) goto null_pointer;
        PUSH(i, array_length(object)); NEXT(1);

    CASE(pop) sp -= 1; NEXT(1);
    CASE(pop2) sp -= 2; NEXT(1);
    DUPLICATE(dup, 1, 0); DUPLICATE(dup_x1, 1, 1); DUPLICATE(dup_x2, 1, 2);
    DUPLICATE(dup2, 2, 0); DUPLICATE(dup2_x1, 2, 1); DUPLICATE(dup2_x2, 2, 2);
    CASE(swap) sp[0] = sp[-2]; sp[-2] = sp[-1]; sp[-1] = sp[0]; NEXT(1);

    INTEGER_CASES(i, uint32_t, 31); INTEGER_CASES(l, uint64_t, 63);
    FLOATING_CASES(f, java_float_remainder); FLOATING_CASES(d, java_remainder);
    UNARY(i2l, i, l, a); UNARY(i2f, i, f, (float)a); UNARY(i2d, i, d, a);
    UNARY(l2i, l, i, (int32_t)a); UNARY(l2f, l, f, (float)a); UNARY(l2d, l, d, (double)a);
    UNARY(f2d, f, d, a); UNARY(d2f, d, f, (float)a);
    UNARY(i2b, i, i, (int8_t)a); UNARY(i2c, i, i, (uint16_t)a); UNARY(i2s, i, i, (int16_t)a);
    MIXED(lcmp, l, l, i, (a > b) - (a < b));

    COMPARISON_CASES(eq, ==); COMPARISON_CASES(ne, !=); COMPARISON_CASES(lt, <);
    COMPARISON_CASES(ge, >=); COMPARISON_CASES(gt, >); COMPARISON_CASES(le, <=);
    BRANCH_IF(if_acmpeq, 2, get_a(sp) == get_a(sp + 1)); BRANCH_IF(if_acmpne, 2, get_a(sp) != get_a(sp + 1));
    BRANCH_IF(ifnull, 1, !get_a(sp)); BRANCH_IF(ifnonnull, 1, get_a(sp));
    CASE(goto_w) operand = (int32_t)read_be32(pc + 1); goto jump;
    CASE(jsr) PUSH(i, (int32_t)(pc + 3 - code)); NEXT((int16_t)INDEX);
    CASE(jsr_w) PUSH(i, (int32_t)(pc + 5 - code)); NEXT((int32_t)read_be32(pc + 1));
    CASE(ret) pc = code + get_i(&locals[pc[1]]); DISPATCH();
    CASE(tableswitch) CASE(lookupswitch) {
        const Insn insn = insn_at(code, (uint32_t)(pc - code));
        const uint32_t way = insn_switch_way(&insn, POP(i));
        count(&CELL[way].taken);
        operand = (int32_t)(insn_way_target(&insn, way) - insn.bci);
    } goto jump;
taken:
    count(&CELL->taken);
    CASE(goto) operand = (int16_t)INDEX;
jump:
    if (operand > 0) { NEXT(operand); }
    TRY(thread_poll(t));
    pc += operand;
    if (LIKELY(!has_reached(++profile->loops, profile->jit.loops_due))) DISPATCH();
    if (IS_OBSERVED && interpreter_must_keep(t, frame)) DISPATCH();
    SAVE();
    if (interpreter_events.loop_due(t, frame, result) == OSR_RESUME) goto resume;
    t->top_frame = frame->header.caller;
    return !t->exception;

    CASE(getstatic)
        LINKED_FIELD(ACC_STATIC, ACC_STATIC);
        INITIALIZE(GET(field->owner));
        OBSERVE_ACCESS();
        sp = push_value(sp, field->type, load_field(field_static_address(field), field)); NEXT(3);
    CASE(putstatic)
        LINKED_FIELD(ACC_STATIC | ACC_FINAL, ACC_STATIC);
        INITIALIZE(GET(field->owner));
        OBSERVE_ACCESS();
        sp -= slots_of(field->type);
        store_field(field_static_address(field), field, value_at(sp, field->type)); NEXT(3);
    CASE(getfield)
        LINKED_FIELD(ACC_STATIC, 0);
        OBSERVE_ACCESS();
        if (!(object = POP(a))) goto null_pointer;
        sp = push_value(sp, field->type, load_field(object_field(object, field->offset), field)); NEXT(3);
    CASE(putfield)
        LINKED_FIELD(ACC_STATIC | ACC_FINAL, 0);
        OBSERVE_ACCESS();
        sp -= slots_of(field->type);
        if (!(object = POP(a))) goto null_pointer;
        store_field(object_field(object, field->offset), field, value_at(sp + 1, field->type)); NEXT(3);

    CASE(invokevirtual) CASE(invokeinterface)
        LINKED_METHOD(!(callee->access & ACC_STATIC) || is_thawed_stand_in(callee));
        if (!(object = get_a(sp - callee->arg_slots))) goto null_pointer;
        note_receiver(CELL, from, object);
        const Class *interface = resolve_interface_to_test(from, pc, callee);
        if (UNLIKELY(interface) && !class_is_subtype(object_class(object), interface))
            THROW(throw_missing_interface(t, object_class(object), interface));
        if (callee->slot != METHOD_NO_SLOT) {
            Method *selected = method_select(object_class(object), callee);
            if (UNLIKELY(!selected || selected->kind == METHOD_ABSTRACT))
                TRY(selected = select_slowly(t, object_class(object), callee));
            callee = selected;
        }
        goto call;
    CASE(invokespecial)
        LINKED_METHOD(GET(callee->name) == SYMBOL("<init>"));
        if (!(object = get_a(sp - callee->arg_slots))) goto null_pointer;
        if (UNLIKELY(resolve_interface_to_test(from, pc, callee)) &&
            !class_is_subtype(object_class(object), class_identity(from)))
            THROW(throw_missing_interface(t, object_class(object), from));
        goto call_directly;
    CASE(invokedynamic)
        TRY(UNSTEPPED(callee = resolve_invoke_insn(t, frame->body, pc)));
        goto call_static;
    CASE(invokestatic)
        LINKED_METHOD(!method_has_receiver(callee));
call_static:
    if (!method_is_linker(callee)) INITIALIZE(GET(callee->owner));
call_directly:
    if (CELL->receiver.offset != PROFILE_ANY_RECEIVER) CELL->receiver.offset = PROFILE_ANY_RECEIVER;
call:
    sp -= callee->arg_slots;
    if (UNLIKELY(profile->jit.reprofiled_levels) && interpreter_events.reprofiles(profile, callee)) {
        TRY(interpreter_call(t, callee, as_arguments(sp, callee), &value));
    } else {
        TRY(call_unrooted(t, callee, as_arguments(sp, callee), &value));
    }
    sp = push_value(sp, callee->return_type, value);
    NEXT(invoke_length(pc));

    CASE(new)
        TRY(object = interpret_new(t, from, INDEX));
        PUSH(a, object); NEXT(3);
    CASE(newarray)
        operand = POP(i);
        TRY(object = array_allocate(t, class_primitive_array(newarray_element_type(pc[1])), operand));
        PUSH(a, object); NEXT(2);
    CASE(anewarray)
        operand = POP(i);
        TRY(object = interpret_new_array(t, from, INDEX, operand));
        PUSH(a, object); NEXT(3);
    CASE(multianewarray)
        sp -= pc[3];
        TRY(object = interpret_new_multi(t, from, INDEX, pc[3], sp));
        PUSH(a, object); NEXT(4);

    /* A frozen class has no instances, but an agent must see it loaded. */
    CASE(checkcast)
        if (!(object = get_a(sp - 1))) { CELL->has_met_null = true; NEXT(3); }
        LINKED(cls, cls, !class_is_frozen(cls), resolve_class(t, from, INDEX));
        if (!class_is_subtype(object_class(object), cls))
            THROW(throw_failed_check(t, FAILED_CAST, space_offset(object_class(object)), space_offset(cls)));
        NEXT(3);
    CASE(instanceof)
        if (!(object = get_a(sp - 1))) { CELL->has_met_null = true; set_i(sp - 1, 0); NEXT(3); }
        LINKED(cls, cls, !class_is_frozen(cls), resolve_class(t, from, INDEX));
        set_i(sp - 1, class_is_subtype(object_class(object), cls)); NEXT(3);

    CASE(monitorenter)
        if (!(object = get_a(sp - 1))) goto null_pointer;
        SAVE();
        monitor_enter_for_frame(t, object);
        sp--; NEXT(1);
    CASE(monitorexit)
        if (!(object = get_a(sp - 1))) goto null_pointer;
        TRY(monitor_exit(t, object));
        sp--; NEXT(1);
    CASE(athrow)
        if (!(object = POP(a))) goto null_pointer;
        THROW(t->exception = object);

    CASE(ireturn) result->j = (uint32_t)type_narrow(frame->method->return_type, POP(i)); goto leave;
    CASE(freturn) CASE(areturn) result->j = POP(a); goto leave;
    CASE(lreturn) CASE(dreturn) result->j = POP(l); goto leave;
    CASE(return) goto leave;

bad_element: THROW(throw_bad_element(t, get_a(sp), get_i(sp + 1)));
division_by_zero: THROW(throw_failed_check(t, FAILED_DIVISION, 0, 0));
null_pointer: THROW(throw_null_pointer(t));
    /* clang-format on */

exception:
    if (IS_OBSERVED) OBEY(vm_hooks.debugger->threw(t))
    frame->top = sp = locals + frame->body->max_locals;
    operand = find_handler(t, frame->body, (uint32_t)(pc - code));
    if (operand >= 0) {
        PUSH(a, t->exception);
        t->exception = 0;
        pc = code + operand;
        SAVE();
        if (IS_OBSERVED) vm_hooks.debugger->caught(t, frame);
        long_work_pause(t); /* Handlers can form a loop that has no branch. */
        DISPATCH();
    }
leave:
    if (frame->lock) {
        SAVE();
        monitor_exit(t, frame->lock);
    }
    if (IS_OBSERVED && (t->interprets_only || frame->has_notes)) {
        SAVE();
        frame->lock = 0;
        vm_hooks.debugger->leaving(t, result);
    }
    t->top_frame = frame->header.caller;
    return !t->exception;
}

static inline bool run_method(Thread *t, Method *method, const Value *args, Value *result) {
    MethodBody *const body = method_body(method);
    Profile *const profile = profile_of(body);
    if (UNLIKELY(has_reached(++profile->calls, profile->jit.calls_due)) && !(IS_OBSERVED && t->interprets_only) &&
        interpreter_events.method_due(t, method, args))
        return call_unrooted(t, method, args, result);
    if (method_is_object_constructor(method) && !object_register_finalizer(t, args[0].ref)) return false;

    Slot slots[body->max_locals + body->max_stack + 1];
    InterpretedFrame frame = {.header = {t->top_frame, FRAME_INTERPRETED},
                              .method = method,
                              .body = body,
                              .pc = body->code,
                              .locals = slots,
                              .top = slots + body->max_locals};
    const char *shape = GET(method->shape)->text;
    Slot *next = slots;
    for (int i = 0; i < method->arg_count; i++) next = push_value(next, (JavaType)shape[i], args[i]);
    while (next < frame.top) *next++ = 0;
    t->top_frame = &frame.header;

    if (UNLIKELY((uintptr_t)slots < t->stack_limit) && !thread_poll_slow(t)) {
        if (IS_OBSERVED && frame.has_notes) vm_hooks.debugger->leaving(t, result);
        t->top_frame = frame.header.caller;
        return IS_OBSERVED && !t->exception;
    }
    if (method->access & ACC_SYNCHRONIZED) monitor_enter_for_frame(t, frame.lock = call_lock_object(method, args));
    if (IS_OBSERVED && t->interprets_only) vm_hooks.debugger->entered(t);
    return run_frame(t, &frame, result);
}
