/* Assembles the small classes that the VM makes. They are not verified, so their code must be type-safe as emitted.
 * Nothing here touches a Java object. A `type` points at a field descriptor, which may be part of a longer text. */
#pragma once
#include "base/memory.h"
#include "loader.h"
#include "opcodes.h"
#include "vm/classfile/descriptor.h"

#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"

typedef struct {
    PoolTag tag;
    uint32_t first, second; /* Pool indexes, or the halves of a number. */
    const void *target;     /* A Utf8's Symbol; else what the entry is linked to in advance, or NULL. */
} AsmConstant;

typedef struct {
    Thread *t; /* May be NULL. */
    Class *host;
    VEC(AsmConstant) pool;
    SymbolHolder symbols;
    ByteVec fields, methods, code;
    uint16_t this_index, super_index, field_count, method_count;
    bool lacks_helper;
    uint16_t max_locals, max_arguments; /* Of the open method. */
    ExceptionHandler handler;           /* Its only one, unless `end` is 0. */
} Assembler;

/* Starts a class named `host` + "$$" + `kind` + "$" + `number`. Only asm_define releases it.
 * Its pool links to the classes in `required` before it names the superclass, which is how invoke_confirm knows them.
 */
Assembler asm_start(Thread *t, Class *host, const char *kind, uint32_t number, const ClassVec *required);
/* Defines the class, frozen, and returns its first method, which reflection does not list. NULL if it lacks a helper.
 */
Method *asm_define(Assembler *a, Class *const *interfaces, uint16_t interface_count);

/* Each of these gives a pool index. A class that is given by name is found through the host's loader when needed. */
uint16_t asm_class(Assembler *a, const char *name);
uint16_t asm_class_of_type(Assembler *a, const char *type);
uint16_t asm_linked_class(Assembler *a, const Class *cls);
uint16_t asm_linked_field(Assembler *a, const Field *field);
uint16_t asm_method(Assembler *a, uint16_t class_index, const char *name, const char *descriptor);
uint16_t asm_linked_method(Assembler *a, const Class *named, const Method *method);
uint16_t asm_field(Assembler *a, uint16_t class_index, const char *name, const char *type);
/* Also declares the field in the new class. */
uint16_t asm_declare_field(Assembler *a, uint16_t access, const char *name, const char *type);

/* Code goes between these two. Besides the arguments of one call, it may keep eight slots on the operand stack. */
void asm_open_method(Assembler *a, uint16_t access, const char *name, const char *descriptor);
void asm_close_method(Assembler *a);

void asm_op(Assembler *a, Opcode op);
void asm_pool_op(Assembler *a, Opcode op, uint16_t index);
void asm_invoke(Assembler *a, Opcode op, uint16_t method_index);
/* Invokes a method of a class, not of an interface, by name. */
void asm_call(Assembler *a, Opcode op, const char *class_name, const char *name, const char *descriptor);
/* Invokes a static method that is the library's own business, and so may be missing from this JDK. */
void asm_call_helper(Assembler *a, const char *class_name, const char *name, const char *descriptor);
void asm_push_int(Assembler *a, int16_t value);
void asm_push_long(Assembler *a, int64_t value);
void asm_push_string(Assembler *a, const char *text, size_t length);
/* Returns the local that follows. */
uint16_t asm_load(Assembler *a, JavaType type, uint16_t local);
/* Loads every parameter of `descriptor`, the first from `local`. */
void asm_load_parameters(Assembler *a, const char *descriptor, uint16_t local);
/* Pops into a new local, and returns it. */
uint16_t asm_store_new(Assembler *a, JavaType type);
void asm_discard(Assembler *a, JavaType type);
void asm_return(Assembler *a, JavaType type);

/* A forward branch, whose target is where asm_land is called. */
typedef size_t AsmBranch;
AsmBranch asm_branch(Assembler *a, Opcode op);
void asm_land(Assembler *a, AsmBranch branch);
/* Invokes, and leads any exception from that call to where asm_land_exception is called. Once in a method. */
void asm_invoke_catching(Assembler *a, Opcode op, uint16_t method_index);
void asm_land_exception(Assembler *a);

/* A method of a boot class, which stays frozen if it has to be defined for this. NULL if there is none, if it would
 * have to be defined without a thread, or with an exception pending. */
const Method *boot_method_find(Thread *t, const char *class_name, const char *name, const char *descriptor);

static inline int type_length(const char *type) { return (int)(descriptor_skip(type) - type); }
static inline bool type_equals(const char *type, const char *other) {
    return strncmp(type, other, (size_t)type_length(type)) == 0;
}
/* Slots that the parameters of a method descriptor take. */
int parameter_slots(const char *descriptor);
