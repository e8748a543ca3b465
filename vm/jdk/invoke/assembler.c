#include "vm/jdk/invoke/assembler.h"
#include "hierarchy.h"
#include "vm/classfile/writer.h"
#include "vm/core/classes/define.h"
#include "vm/core/threads/thread.h"

enum { CLASS_FILE_VERSION = 61, SPARE_STACK = 8, MAX_HOST_NAME = 60000 };

int parameter_slots(const char *descriptor) {
    int slots = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        slots += 1 + type_is_wide(type_of_letter(*type));
    return slots;
}

static uint16_t add_constant(Assembler *a, PoolTag tag, uint32_t first, uint32_t second, const void *target) {
    for (size_t i = 1; i < a->pool.count; i++) {
        const AsmConstant *old = &a->pool.items[i];
        if (old->tag == tag && old->first == first && old->second == second && old->target == target) return i;
    }
    const uint16_t index = a->pool.count;
    VEC_PUSH(&a->pool, (AsmConstant){tag, first, second, target});
    if (tag == POOL_LONG) VEC_PUSH(&a->pool, (AsmConstant){.tag = POOL_UNUSED});
    return index;
}

static uint16_t add_symbol(Assembler *a, const Symbol *symbol) { return add_constant(a, POOL_UTF8, 0, 0, symbol); }
static uint16_t add_text(Assembler *a, const char *text) { return add_symbol(a, symbol_of_for(&a->symbols, text)); }
static uint16_t add_type(Assembler *a, const char *type) {
    return add_symbol(a, symbol_intern_for(&a->symbols, type, type_length(type)));
}

static uint16_t add_member(Assembler *a, PoolTag tag, uint16_t class_index, uint16_t name, uint16_t descriptor,
                           const void *target) {
    return add_constant(a, tag, class_index, add_constant(a, POOL_NAME_AND_TYPE, name, descriptor, NULL), target);
}

uint16_t asm_class(Assembler *a, const char *name) { return add_constant(a, POOL_CLASS, add_text(a, name), 0, NULL); }

uint16_t asm_class_of_type(Assembler *a, const char *type) {
    const uint16_t name = *type == '[' ? add_type(a, type)
                                       : add_symbol(a, symbol_intern_for(&a->symbols, type + 1, type_length(type) - 2));
    return add_constant(a, POOL_CLASS, name, 0, NULL);
}

uint16_t asm_linked_class(Assembler *a, const Class *cls) {
    return add_constant(a, POOL_CLASS, add_symbol(a, GET(cls->name)), 0, cls);
}

uint16_t asm_linked_field(Assembler *a, const Field *field) {
    const uint16_t owner = asm_linked_class(a, GET(field->owner)), name = add_symbol(a, GET(field->name));
    return add_member(a, POOL_FIELD, owner, name, add_symbol(a, GET(field->descriptor)), field);
}

uint16_t asm_method(Assembler *a, uint16_t class_index, const char *name, const char *descriptor) {
    const uint16_t name_index = add_text(a, name);
    return add_member(a, POOL_METHOD, class_index, name_index, add_text(a, descriptor), NULL);
}

uint16_t asm_linked_method(Assembler *a, const Class *named, const Method *method) {
    const uint16_t owner = asm_linked_class(a, named), name = add_symbol(a, GET(method->name));
    const PoolTag tag = class_is_interface(named) ? POOL_INTERFACE_METHOD : POOL_METHOD;
    return add_member(a, tag, owner, name, add_symbol(a, GET(method->descriptor)), method);
}

uint16_t asm_field(Assembler *a, uint16_t class_index, const char *name, const char *type) {
    const uint16_t name_index = add_text(a, name);
    return add_member(a, POOL_FIELD, class_index, name_index, add_type(a, type), NULL);
}

uint16_t asm_declare_field(Assembler *a, uint16_t access, const char *name, const char *type) {
    a->field_count++;
    put_u2(&a->fields, access);
    put_u2(&a->fields, add_text(a, name));
    put_u2(&a->fields, add_type(a, type));
    put_u2(&a->fields, 0); /* Attributes. */
    return asm_field(a, a->this_index, name, type);
}

void asm_open_method(Assembler *a, uint16_t access, const char *name, const char *descriptor) {
    a->method_count++;
    put_u2(&a->methods, access);
    put_u2(&a->methods, add_text(a, name));
    put_u2(&a->methods, add_text(a, descriptor));
    a->code.count = 0;
    a->max_locals = parameter_slots(descriptor) + !(access & ACC_STATIC);
    a->max_arguments = 0;
    a->handler = (ExceptionHandler){0};
}

void asm_close_method(Assembler *a) {
    enum { CODE_OVERHEAD = 12 };
    ByteVec *out = &a->methods;
    const bool catches = a->handler.end;
    put_u2(out, 1);
    put_u2(out, add_symbol(a, SYMBOL("Code")));
    put_u4(out, CODE_OVERHEAD + a->code.count + (catches ? sizeof a->handler : 0));
    put_u2(out, a->max_arguments + SPARE_STACK);
    put_u2(out, a->max_locals);
    put_u4(out, a->code.count);
    put_bytes(out, a->code.items, a->code.count);
    put_u2(out, catches ? 1 : 0);
    const uint16_t handler[] = {a->handler.start, a->handler.end, a->handler.handler, a->handler.catch_type};
    for (size_t i = 0; catches && i < COUNT_OF(handler); i++) put_u2(out, handler[i]);
    put_u2(out, 0); /* Attributes. */
}

void asm_op(Assembler *a, Opcode op) { put_u1(&a->code, op); }

void asm_pool_op(Assembler *a, Opcode op, uint16_t index) {
    asm_op(a, op);
    put_u2(&a->code, index);
}

void asm_invoke(Assembler *a, Opcode op, uint16_t method_index) {
    const AsmConstant *pool = a->pool.items;
    const Symbol *descriptor = pool[pool[pool[method_index].second].second].target;
    const int slots = parameter_slots(descriptor->text) + (op != OP_invokestatic);
    if (slots > a->max_arguments) a->max_arguments = slots;
    asm_pool_op(a, op, method_index);
    if (op == OP_invokeinterface) put_u2(&a->code, slots << 8);
}

void asm_call(Assembler *a, Opcode op, const char *class_name, const char *name, const char *descriptor) {
    asm_invoke(a, op, asm_method(a, asm_class(a, class_name), name, descriptor));
}

const Method *boot_method_find(Thread *t, const char *class_name, const char *name, const char *descriptor) {
    const Class *cls = loader_find_boot(class_name);
    if (!cls && t && !t->exception) cls = class_define_for_boot(t, symbol_of(class_name));
    LOCAL_SYMBOLS(held);
    return cls ? class_find_method(cls, symbol_of_for(&held, name), symbol_of_for(&held, descriptor)) : NULL;
}

void asm_call_helper(Assembler *a, const char *class_name, const char *name, const char *descriptor) {
    const Method *helper = boot_method_find(a->t, class_name, name, descriptor);
    a->lacks_helper |= !helper || !(helper->access & ACC_STATIC);
    asm_call(a, OP_invokestatic, class_name, name, descriptor);
}

void asm_push_int(Assembler *a, int16_t value) {
    asm_op(a, OP_sipush);
    put_u2(&a->code, (uint16_t)value);
}

void asm_push_long(Assembler *a, int64_t value) {
    asm_pool_op(a, OP_ldc2_w, add_constant(a, POOL_LONG, (uint64_t)value >> 32, (uint32_t)value, NULL));
}

void asm_push_string(Assembler *a, const char *text, size_t length) {
    asm_pool_op(a, OP_ldc_w,
                add_constant(a, POOL_STRING, add_symbol(a, symbol_intern_for(&a->symbols, text, length)), 0, NULL));
}

/* Loads, stores and returns each come in this order of types. */
static Opcode typed_opcode(Opcode for_int, JavaType type) {
    switch (type) {
    case TYPE_LONG: return for_int + 1;
    case TYPE_FLOAT: return for_int + 2;
    case TYPE_DOUBLE: return for_int + 3;
    case TYPE_REF: return for_int + 4;
    default: return for_int;
    }
}

static uint16_t access_local(Assembler *a, Opcode for_int, JavaType type, uint16_t local) {
    if (local > UINT8_MAX) asm_op(a, OP_wide);
    asm_op(a, typed_opcode(for_int, type));
    if (local > UINT8_MAX) put_u1(&a->code, local >> 8);
    put_u1(&a->code, local);
    return local + 1 + type_is_wide(type);
}

uint16_t asm_load(Assembler *a, JavaType type, uint16_t local) { return access_local(a, OP_iload, type, local); }

void asm_load_parameters(Assembler *a, const char *descriptor, uint16_t local) {
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        local = asm_load(a, type_of_letter(*type), local);
}

uint16_t asm_store_new(Assembler *a, JavaType type) {
    const uint16_t local = a->max_locals;
    a->max_locals = access_local(a, OP_istore, type, local);
    return local;
}

void asm_discard(Assembler *a, JavaType type) {
    if (type != TYPE_VOID) asm_op(a, type_is_wide(type) ? OP_pop2 : OP_pop);
}

void asm_return(Assembler *a, JavaType type) {
    asm_op(a, type == TYPE_VOID ? OP_return : typed_opcode(OP_ireturn, type));
}

AsmBranch asm_branch(Assembler *a, Opcode op) {
    const AsmBranch branch = a->code.count;
    asm_op(a, op);
    put_u2(&a->code, 0);
    return branch;
}

void asm_land(Assembler *a, AsmBranch branch) {
    const size_t distance = a->code.count - branch;
    ASSERT(distance <= INT16_MAX, "a branch of %zu bytes does not fit", distance);
    a->code.items[branch + 1] = (uint8_t)(distance >> 8);
    a->code.items[branch + 2] = (uint8_t)distance;
}

void asm_invoke_catching(Assembler *a, Opcode op, uint16_t method_index) {
    a->handler.start = (uint16_t)a->code.count;
    asm_invoke(a, op, method_index);
    a->handler.end = (uint16_t)a->code.count;
}

void asm_land_exception(Assembler *a) { a->handler.handler = (uint16_t)a->code.count; }

Assembler asm_start(Thread *t, Class *host, const char *kind, uint32_t number, const ClassVec *required) {
    Assembler a = {.t = t, .host = host};
    VEC_PUSH(&a.pool, (AsmConstant){.tag = POOL_UNUSED});
    char *name = memory_format("%.*s$$%s$%u", MAX_HOST_NAME, class_name(host), kind, number);
    a.this_index = asm_class(&a, name);
    free(name);
    for (size_t i = 0; i < required->count; i++) asm_linked_class(&a, required->items[i]);
    a.super_index = asm_class(&a, "java/lang/Object");
    return a;
}

static void put_constant(ByteVec *out, const AsmConstant *constant) {
    if (constant->tag == POOL_UNUSED) return;
    put_u1(out, constant->tag);
    const Symbol *text = constant->target;
    switch (constant->tag) {
    case POOL_UTF8:
        put_u2(out, text->length);
        put_bytes(out, text->text, text->length);
        break;
    case POOL_LONG:
        put_u4(out, constant->first);
        put_u4(out, constant->second);
        break;
    case POOL_CLASS:
    case POOL_STRING: put_u2(out, constant->first); break;
    default: put_u2(out, constant->first); put_u2(out, constant->second);
    }
}

static ByteVec write_class_file(Assembler *a, Class *const *interfaces, uint16_t interface_count) {
    ByteVec supertypes = {0}, out = {0}; /* The pool comes first, but these add to it. */
    put_u2(&supertypes, a->super_index);
    put_u2(&supertypes, interface_count);
    for (int i = 0; i < interface_count; i++) put_u2(&supertypes, asm_linked_class(a, interfaces[i]));

    put_u4(&out, 0xcafebabe);
    put_u4(&out, CLASS_FILE_VERSION);
    put_u2(&out, a->pool.count);
    for (size_t i = 1; i < a->pool.count; i++) put_constant(&out, &a->pool.items[i]);
    put_u2(&out, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC);
    put_u2(&out, a->this_index);
    put_bytes(&out, supertypes.items, supertypes.count);
    put_u2(&out, a->field_count);
    put_bytes(&out, a->fields.items, a->fields.count);
    put_u2(&out, a->method_count);
    put_bytes(&out, a->methods.items, a->methods.count);
    put_u2(&out, 0); /* Attributes. */
    free(supertypes.items);
    return out;
}

static const void *target_of(const Assembler *a, const Class *cls, uint16_t index) {
    const AsmConstant *constant = &a->pool.items[index];
    if (constant->tag == POOL_UTF8) return NULL;
    const bool is_own_member =
        (constant->tag == POOL_FIELD || constant->tag == POOL_METHOD) && constant->first == a->this_index;
    if (!is_own_member) return constant->target;
    const Symbol *name = pool_member_name(cls, index), *descriptor = pool_member_descriptor(cls, index);
    if (constant->tag == POOL_FIELD) return class_declared_field(cls, name, descriptor);
    return class_declared_method(cls, name, descriptor);
}

static void link_in_advance(const Assembler *a, const Class *cls) {
    for (size_t i = 1; i < a->pool.count; i++) {
        const void *target = target_of(a, cls, i);
        /* Links to classes, fields and methods share their place in the entry. */
        if (target) pool_entry(cls, i)->cls.offset = space_offset(target);
    }
}

static Method *define(Assembler *a, Class *const *interfaces, uint16_t interface_count) {
    const ByteVec file = write_class_file(a, interfaces, interface_count);
    const Class *cls = class_define_vm_made(a->host, (Bytes){file.items, file.count}, interfaces);
    link_in_advance(a, cls);
    free(file.items);
    GET(cls->methods)->flags |= METHOD_INJECTED;
    return GET(cls->methods);
}

Method *asm_define(Assembler *a, Class *const *interfaces, uint16_t interface_count) {
    Method *first = a->lacks_helper ? NULL : define(a, interfaces, interface_count);
    free(a->pool.items);
    free(a->fields.items);
    free(a->methods.items);
    free(a->code.items);
    symbol_release(&a->symbols);
    return first;
}
