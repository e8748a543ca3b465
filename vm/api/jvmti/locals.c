/* Reading and writing the locals of any frame. */
#include "vm/api/jvmti/locals.h"
#include "vm/api/jvmti/classes.h"
#include "vm/api/jvmti/notes.h"
#include "vm/classfile/descriptor.h"
#include "vm/interpreter/local_types.h"

JVMTI_CAPABILITY(can_access_local_variables, ONLOAD);

static bool is_named(const Class *cls, const char *type) {
    const size_t length = GET(cls->name)->length;
    return !strncmp(type + 1, class_name(cls), length) && type[length + 1] == ';';
}

/* By name, as loading a class for this would change what the program does. */
static bool class_fits(const Class *cls, const char *type) {
    if (*type == '[') return class_is_array(cls) && class_fits(GET(cls->component), type + 1);
    if (*type != 'L' || class_is_primitive(cls)) return cls->primitive_type == (JavaType)*type;
    for (const Class *super = cls; super; super = GET(super->super))
        if (is_named(super, type)) return true;
    for (uint32_t i = 0; i < cls->itable_count; i++)
        if (is_named(GET(GET(cls->itable)[i].interface), type)) return true;
    return false;
}

bool object_fits(Ref object, const char *type) { return !object || class_fits(object_class(object), type); }

/* TYPE_NONE if the local has no value at the frame's instruction. */
static JavaType type_of_local(const StackIter *frame, uint16_t local) {
    Budget budget = {0};
    Flow flow;
    const bool has_flow = flow_find_liveness(&budget, frame->body, (FlowOptions){0}, &flow);
    const JavaType *types = has_flow ? local_types_at(&budget, &flow, frame->bci) : NULL;
    const JavaType type = types ? types[local] : TYPE_NONE;
    arena_release(&budget.arena);
    return type;
}

/* Only a subroutine can make the slot's tag disagree with the analysis. A null need not have the tag. */
static bool holds(Slot slot, JavaType type) {
    return !(slot & SLOT_LOST) && (type == TYPE_REF ? slot & SLOT_REF || !slot : !(slot & SLOT_REF));
}

bool locals_hold_arguments(JavaThread thread, const StackIter *top) {
    Slot *locals = notes_read_locals(thread, top, 0);
    const char *type = GET(top->method->descriptor)->text + 1;
    uint16_t local = !(top->method->access & ACC_STATIC);
    bool has_all = !local || (type_of_local(top, 0) == TYPE_REF && holds(locals[0], TYPE_REF));
    for (; has_all && *type != ')'; type = descriptor_skip(type)) {
        const JavaType wanted = *type == '[' ? TYPE_REF : type_widened((JavaType)*type);
        has_all = type_of_local(top, local) == wanted && holds(locals[local], wanted) &&
                  (wanted != TYPE_REF || object_fits((Ref)locals[local], type));
        local += 1 + type_is_wide(wanted);
    }
    free(locals);
    return has_all;
}

static jvmtiError check_local(const StackIter *frame, jint local, JavaType type) {
    JVMTI_REQUIRE(frame->body, OPAQUE_FRAME);
    JVMTI_REQUIRE(local >= 0 && local < frame->body->max_locals - type_is_wide(type), INVALID_SLOT);
    const JavaType actual = type_of_local(frame, (uint16_t)local);
    JVMTI_REQUIRE(actual != TYPE_NONE, INVALID_SLOT);
    return actual == type ? JVMTI_ERROR_NONE : JVMTI_ERROR_TYPE_MISMATCH;
}

static jvmtiError read_local(JavaThread thread, const StackIter *frame, jint depth, jint local, JavaType type,
                             Value *value) {
    JVMTI_TRY(check_local(frame, local, type));
    Slot *locals = notes_read_locals(thread, frame, depth);
    const Slot low = locals[local], high = type_is_wide(type) ? locals[local + 1] : 0;
    free(locals);
    JVMTI_REQUIRE(holds(low, type), INVALID_SLOT);
    value->j = (int64_t)(high << 32 | (uint32_t)low);
    return JVMTI_ERROR_NONE;
}

#define HOLD_FRAME(handle, depth)                \
    JVMTI_ENTER(env, PHASE_LIVE);                \
    JVMTI_NEED(env, can_access_local_variables); \
    HOLD_THREAD(handle);                         \
    StackIter frame;                             \
    JVMTI_TRY(shown_frame(target, depth, &frame))

static jvmtiError get_local(jvmtiEnv *env, jthread thread, jint depth, jint local, JavaType type, void *result) {
    HOLD_FRAME(thread, depth);
    JVMTI_NOT_NULL(result);
    Value value;
    JVMTI_TRY(read_local(target, &frame, depth, local, type, &value));
    if (type == TYPE_REF)
        *(jobject *)result = jvmti_local(t, value.ref);
    else
        memcpy(result, &value, type_size(type));
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_local(jvmtiEnv *env, jthread thread, jint depth, jint local, JavaType type, jvalue given) {
    HOLD_FRAME(thread, depth);
    JVMTI_TRY(check_local(&frame, local, type));
    JVMTI_REQUIRE(type != TYPE_REF || !given.l || jvmti_ref(given.l), INVALID_OBJECT);
    const Value value = jni_to_value(type, given);
    const char *declared = type == TYPE_REF ? jvmti_variable_type(frame.body, frame.bci, (uint16_t)local) : NULL;
    JVMTI_REQUIRE(!declared || object_fits(value.ref, declared), TYPE_MISMATCH);
    if (frame.in_compiled || frame.is_saved)
        notes_add(target, &frame, depth,
                  (FrameNote){.kind = NOTE_LOCAL, .local = (uint16_t)local, .type = type, .value = value});
    else
        locals_put(frame_interpreted(&frame)->locals, (uint16_t)local, type, value);
    return JVMTI_ERROR_NONE;
}

#define DEFINE_ACCESSORS(getter, setter, Name, CType, member, type)                                  \
    JVMTI_FUNCTION(getter, GetLocal##Name, jthread thread, jint depth, jint local, CType result[]) { \
        return get_local(env, thread, depth, local, type, result);                                   \
    }                                                                                                \
    JVMTI_FUNCTION(setter, SetLocal##Name, jthread thread, jint depth, jint local, CType value) {    \
        return set_local(env, thread, depth, local, type, (jvalue){.member = value});                \
    }
DEFINE_ACCESSORS(21, 26, Object, jobject, l, TYPE_REF)
DEFINE_ACCESSORS(22, 27, Int, jint, i, TYPE_INT)
DEFINE_ACCESSORS(23, 28, Long, jlong, j, TYPE_LONG)
DEFINE_ACCESSORS(24, 29, Float, jfloat, f, TYPE_FLOAT)
DEFINE_ACCESSORS(25, 30, Double, jdouble, d, TYPE_DOUBLE)

JVMTI_FUNCTION(155, GetLocalInstance, jthread thread, jint depth, jobject *result) {
    HOLD_FRAME(thread, depth);
    JVMTI_NOT_NULL(result);
    JVMTI_REQUIRE(!(frame.method->access & ACC_STATIC), INVALID_SLOT);
    Value value;
    if (frame.body)
        JVMTI_TRY(read_local(target, &frame, depth, 0, TYPE_REF, &value));
    else
        value = ((const NativeFrame *)frame.current)->args[0];
    *result = jvmti_local(t, value.ref);
    return JVMTI_ERROR_NONE;
}
