#include "vm/jdk/invoke/var_handle.h"
#include "vm/core/threads/thread.h"
#include <stdio.h>

#define VAR_HANDLE_TYPE "Ljava/lang/invoke/VarHandle;"

enum { MAX_COORDINATES = 2, MAX_OPERANDS = 2, MAX_DESCRIPTOR_LENGTH = 4096 };

typedef enum { RESULT_NONE, RESULT_VALUE, RESULT_BOOLEAN } AccessResult;

/* The access modes whose names start alike. The first row that matches counts. */
typedef struct {
    char prefix[20];
    int operands;
    AccessResult result;
} AccessFamily;

static const AccessFamily families[] = {
    {"getAndAdd", 1, RESULT_VALUE}, {"getAndBitwise", 1, RESULT_VALUE},
    {"getAndSet", 1, RESULT_VALUE}, {"get", 0, RESULT_VALUE},
    {"set", 1, RESULT_NONE},        {"compareAndExchange", 2, RESULT_VALUE},
    {"", 2, RESULT_BOOLEAN},
};

typedef struct {
    const AccessFamily *family;
    const char *shape; /* The coordinates, then the operands. */
    const char *first_parameter;
    int coordinates;
    JavaType value_type, result_type; /* The latter is what the implementation returns. */
} Access;

static bool classify(const Method *linker, Access *access) {
    const AccessFamily *family = families;
    while (strncmp(GET(linker->name)->text, family->prefix, strlen(family->prefix)) != 0) family++;
    const char *shape = GET(linker->shape)->text + 1;
    const int coordinates = linker->arg_count - 1 - family->operands;
    if (coordinates < 0 || coordinates > MAX_COORDINATES || strncmp(shape, "LI", coordinates) != 0) return false;
    const JavaType value = family->operands ? (JavaType)shape[coordinates] : linker->return_type;
    if (family->operands == MAX_OPERANDS && shape[coordinates + 1] != value) return false;
    const JavaType result = family->result == RESULT_VALUE     ? value
                            : family->result == RESULT_BOOLEAN ? TYPE_BOOLEAN
                                                               : TYPE_VOID;
    *access = (Access){family, shape, GET(linker->descriptor)->text + 1, coordinates, value, result};
    return value != TYPE_VOID && (linker->return_type == result || linker->return_type == TYPE_VOID);
}

static bool is_view(const Access *access) {
    return access->coordinates == MAX_COORDINATES && strchr("CSIJFD", access->value_type) &&
           (type_equals(access->first_parameter, "[B") ||
            type_equals(access->first_parameter, "Ljava/nio/ByteBuffer;"));
}

/* The class of handle that a site with these types most likely uses. */
static void name_handle_class(const Access *access, char *name, size_t size) {
    const bool reads_only = access->family->operands == 0;
    const char *inner = "Array";
    if (access->coordinates == 0) inner = reads_only ? "FieldStaticReadOnly" : "FieldStaticReadWrite";
    if (access->coordinates == 1) inner = reads_only ? "FieldInstanceReadOnly" : "FieldInstanceReadWrite";
    if (is_view(access)) inner = *access->first_parameter == '[' ? "ArrayHandle" : "ByteBufferHandle";
    snprintf(name, size, "java/lang/invoke/VarHandle%s%ss$%s", is_view(access) ? "ByteArrayAs" : "",
             access->value_type == TYPE_REF ? "Reference" : primitive_info(access->value_type)->title, inner);
}

/* Whether every handle of that class has just the site's type, so that one with exact behaviour accepts it too. The
 * library's digests use such handles. */
static bool is_exact(const Access *access, JavaType site_result) {
    if (access->value_type == TYPE_REF || site_result != access->result_type) return false;
    const char own_array[] = {'[', access->value_type, 0};
    return access->coordinates == 0 || is_view(access) ||
           (access->coordinates == MAX_COORDINATES && type_equals(access->first_parameter, own_array));
}

static char *append_erased(char *end, JavaType type) {
    return stpcpy(end, type == TYPE_REF ? OBJECT_TYPE : (char[]){type, 0});
}

/* A class of handles has no method for an access mode that it does not support. */
static void emit_implementation(Assembler *a, const Access *access, const char *handle_class, const char *name) {
    char descriptor[sizeof VAR_HANDLE_TYPE + (MAX_COORDINATES + MAX_OPERANDS + 1) * sizeof OBJECT_TYPE];
    char *end = stpcpy(descriptor, "(" VAR_HANDLE_TYPE);
    for (const char *letter = access->shape; *letter; letter++) end = append_erased(end, *letter);
    append_erased(stpcpy(end, ")"), access->result_type);
    asm_call_helper(a, handle_class, name, descriptor);
}

/* Class.cast words the exception, but only a result that fails goes through it. */
static void emit_result_check(Assembler *a, const char *type) {
    if (type_of_letter(*type) != TYPE_REF || type_equals(type, OBJECT_TYPE)) return;
    const uint16_t result_class = asm_class_of_type(a, type);
    asm_op(a, OP_dup);
    const AsmBranch is_null = asm_branch(a, OP_ifnull);
    asm_op(a, OP_dup);
    asm_pool_op(a, OP_instanceof, result_class);
    const AsmBranch fits = asm_branch(a, OP_ifne);
    asm_pool_op(a, OP_ldc_w, result_class);
    asm_op(a, OP_swap);
    asm_call(a, OP_invokevirtual, "java/lang/Class", "cast", "(" OBJECT_TYPE ")" OBJECT_TYPE);
    asm_land(a, is_null);
    asm_land(a, fits);
}

/* Branches for a handle with exact behaviour. */
static AsmBranch emit_exact_test(Assembler *a, const Class *var_handle_class) {
    asm_load(a, TYPE_REF, 0);
    asm_pool_op(a, OP_getfield, asm_field(a, asm_linked_class(a, var_handle_class), "exact", "Z"));
    return asm_branch(a, OP_ifne);
}

/* Without a thread, what is missing may only not be defined yet, so the site stays unlinked. */
static Method *without_stand_in(const Site *site, Method *linker) {
    return site->t && !site->t->exception ? linker : NULL;
}

Method *var_handle_stand_in(const Site *site, Class *var_handle_class, Method *linker) {
    const Symbol *name = GET(linker->name), *site_type = GET(linker->descriptor);
    Access access;
    if (site_type->length > MAX_DESCRIPTOR_LENGTH || !classify(linker, &access)) return linker;
    if (!library_may_be_bypassed(site->t, "java/lang/invoke/MethodHandleNatives", "varHandleOperationLinkerMethod",
                                 "(" STRING_TYPE "Ljava/lang/invoke/MethodType;[" OBJECT_TYPE
                                 ")Ljava/lang/invoke/MemberName;"))
        return without_stand_in(site, linker);
    char handle_name[96];
    name_handle_class(&access, handle_name, sizeof handle_name);
    char *descriptor = memory_format("(" VAR_HANDLE_TYPE "%s", site_type->text + 1);

    Assembler a = asm_start(site->t, site->host, name->text, site_type->hash, &site->classes);
    const uint16_t handle_class = asm_class(&a, handle_name);
    asm_open_method(&a, ACC_STATIC, name->text, descriptor);
    asm_load(&a, TYPE_REF, 0);
    asm_pool_op(&a, OP_instanceof, handle_class);
    const AsmBranch other_kind = asm_branch(&a, OP_ifeq);
    const AsmBranch must_be_exact =
        is_exact(&access, linker->return_type) ? other_kind : emit_exact_test(&a, var_handle_class);
    asm_load_parameters(&a, descriptor, 0);
    emit_implementation(&a, &access, handle_name, name->text);
    if (linker->return_type == TYPE_VOID) asm_discard(&a, access.result_type);
    emit_result_check(&a, descriptor_return_type(site_type));
    asm_return(&a, linker->return_type);

    asm_land(&a, other_kind);
    asm_land(&a, must_be_exact);
    asm_load_parameters(&a, descriptor, 0);
    asm_invoke(&a, OP_invokevirtual, asm_linked_method(&a, var_handle_class, linker));
    asm_return(&a, linker->return_type);
    asm_close_method(&a);
    free(descriptor);
    Method *stand_in = asm_define(&a, NULL, 0);
    if (!stand_in) return without_stand_in(site, linker);
    stand_in->flags |= METHOD_STAND_IN;
    stand_in->pool_index = site->index;
    return stand_in;
}
