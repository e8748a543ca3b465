/* The x86-64 ABI hands out integer and floating-point registers separately, gives each further argument a word of
 * stack, and lets a function ignore what it does not need. So C can call any JNI function through one type. */
#include "vm/jni/downcall.h"
#include "vm/classes/loader.h"
#include "vm/jni/env.h"

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, REGISTERS = INTEGER_REGISTERS + FLOAT_REGISTERS };

/* Passed by value, each lies just where the stack arguments belong. */
typedef struct {
    jvalue words[8];
} FewStackWords;
typedef struct {
    jvalue words[UINT8_MAX];
} AllStackWords;

/* Such a pair comes back in the two registers that a result can be in. */
typedef struct {
    jlong integer;
    jdouble floating;
} Results;

struct Downcall {
    const Class *static_owner; /* NULL if the method has a receiver. */
    JavaType return_type;
    uint8_t arg_count, stack_words;
    struct {
        uint16_t word; /* Counts through the integer registers, the others, and the stack. */
        JavaType type;
    } places[];
};

static bool is_floating(JavaType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

const Downcall *downcall_plan(const Method *method) {
    Downcall *plan = loader_allocate(method_keeper(method), sizeof *plan + method->arg_count * sizeof *plan->places);
    const bool is_static = method->access & ACC_STATIC;
    *plan = (Downcall){is_static ? GET(method->owner) : NULL, method->return_type, method->arg_count, 0};
    int integers = 1 + is_static, floats = 0; /* The JNIEnv and the class come first. */
    for (int i = 0; i < method->arg_count; i++) {
        const JavaType type = plan->places[i].type = (JavaType)GET(method->shape)->text[i];
        if (is_floating(type) ? floats == FLOAT_REGISTERS : integers == INTEGER_REGISTERS)
            plan->places[i].word = (uint16_t)(REGISTERS + plan->stack_words++);
        else
            plan->places[i].word = (uint16_t)(is_floating(type) ? INTEGER_REGISTERS + floats++ : integers++);
    }
    return plan;
}

#define REGISTER_TYPES \
    jlong, jlong, jlong, jlong, jlong, jlong, jdouble, jdouble, jdouble, jdouble, jdouble, jdouble, jdouble, jdouble
#define REGISTER_VALUES(w) \
    w[0].j, w[1].j, w[2].j, w[3].j, w[4].j, w[5].j, w[6].d, w[7].d, w[8].d, w[9].d, w[10].d, w[11].d, w[12].d, w[13].d
#define CALL_WITH_STACK(Stack, code, words) \
    ((Results(*)(REGISTER_TYPES, Stack))(code))(REGISTER_VALUES(words), *(const Stack *)(words + REGISTERS))

static __attribute__((noinline)) Results call_with_stack(const Downcall *plan, void *code, const jvalue *words) {
    return plan->stack_words * sizeof *words <= sizeof(FewStackWords) ? CALL_WITH_STACK(FewStackWords, code, words)
                                                                      : CALL_WITH_STACK(AllStackWords, code, words);
}

bool downcall_run(Thread *t, const Downcall *plan, void *code, const Value *args, Value *result) {
    jvalue words[REGISTERS + UINT8_MAX];
    __asm__("" : "=m"(words)); /* Those that the function ignores may hold anything. */
    words[0].l = (jobject)jni_env(t);
    if (plan->static_owner) words[1].l = handle_of(class_mirror(plan->static_owner));
    for (int i = 0; i < plan->arg_count; i++)
        words[plan->places[i].word] = jni_from_value(plan->places[i].type, args[i]);
    const uint32_t outer_base = jni_frames_enter(t);
    thread_block(t);
    const Results results = plan->stack_words ? call_with_stack(plan, code, words)
                                              : ((Results(*)(REGISTER_TYPES))code)(REGISTER_VALUES(words));
    thread_unblock(t);
    jni_frames_leave(t, outer_base);
    if (t->exception) return false;
    const JavaType type = plan->return_type;
    if (type != TYPE_VOID)
        *result =
            jni_to_value(type, is_floating(type) ? (jvalue){.d = results.floating} : (jvalue){.j = results.integer});
    return true;
}
