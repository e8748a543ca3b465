#include "snapshot/write/describe.h"
#include "bytecode.h"
#include "guard.h"
#include "hierarchy.h"
#include "profile.h"
#include "questions.h"
#include "snapshot/write/choose.h"
#include "snapshot/write/links.h"
#include "snapshot/write/privacy.h"
#include "source.h"

#define VISIT(kind, ...) (v->kind ? v->kind(v, __VA_ARGS__) : (void)0)
#define PLAIN(field) VISIT(plain, &(field), sizeof(field))
#define REQUIRED(field) VISIT(required, &(field), #field)
#define OPTIONAL(field) VISIT(optional, &(field))
#define TRANSIENT(field) VISIT(transient, &(field), 0)
#define TRANSIENT_WORDS(field)                                                                               \
    for (const uint32_t *word = (const uint32_t *)&(field); word < (const uint32_t *)(&(field) + 1); word++) \
    TRANSIENT(*word)
#define OWNS(field, ...) VISIT(owned, &(field), #field, __VA_ARGS__)
#define OWNED_BYTES(field, size, part, describe, parent) OWNS(field, (Block){GET(field), size, part, describe, parent})
#define OWNED(field, count, part, describe, parent) \
    OWNED_BYTES(field, (count) * sizeof *GET(field), part, describe, parent)
#define NAME(field, part) OWNS(field, describe_symbol(GET(field), part))
#define ATTRIBUTES(field) \
    OWNED_BYTES(field, (field).offset ? sizeof(Attributes) + GET(field)->length : 0, PART_ATTRIBUTES, NULL, NULL)

#define DESCRIBE(name)                                                                   \
    static void name(Visitor *v, const void *block, __attribute__((unused)) size_t size, \
                     __attribute__((unused)) const void *parent)
#define EACH(Item, item) for (const Item *item = block; (const char *)(item) < (const char *)block + size; (item)++)

static Block describe_symbol(const Symbol *symbol, Part part) {
    return (Block){symbol, symbol ? offsetof(Symbol, text) + symbol->length + 1 : 0, part, NULL, NULL};
}

DESCRIBE(describe_fields) {
    EACH(Field, field) {
        PLAIN(field->offset);
        REQUIRED(field->owner);
        NAME(field->name, PART_SYMBOLS);
        NAME(field->descriptor, PART_SYMBOLS);
        ATTRIBUTES(field->attributes);
        PLAIN(field->access);
        PLAIN(field->constant_value);
        VISIT(transient, &field->type, field->type | (uint32_t)field->flags << 8); /* One word with `folding`. */
    }
}

DESCRIBE(describe_feedback) {
    const Feedback *feedback = block;
    OWNED(feedback->next, 1, PART_PROFILES, describe_feedback, NULL);
    PLAIN(feedback->path);
    PLAIN(feedback->weight);
    for (size_t i = 0; i < FEEDBACK_RECEIVERS; i++) {
        OPTIONAL(feedback->receivers[i].cls);
        PLAIN(feedback->receivers[i].weight);
    }
    PLAIN(feedback->exceptions);
    PLAIN(feedback->has_trapped);
    PLAIN(feedback->has_trapped_when_hot);
    PLAIN(feedback->unused);
    TRANSIENT_WORDS(feedback->jit);
}

/* A cell holds branch counts or a link, and only the bytecode tells which. */
DESCRIBE(describe_profile) {
    const Profile *profile = block;
    const MethodBody *body = parent;
    PLAIN(profile->calls);
    PLAIN(profile->loops);
    OWNED(profile->feedback, 1, PART_PROFILES, describe_feedback, NULL);
    PLAIN(profile->samples);
    PLAIN(profile->has_busy_handlers);
    PLAIN(profile->unused);
    TRANSIENT_WORDS(profile->jit);
    uint32_t next_cell = 0;
    for (uint32_t bci = 0; bci < body->code_length;) {
        const Insn insn = insn_at(body->code, bci);
        const ProfileCell *cell = &profile->cells[bci / 3];
        if (profile_has_receiver(&insn, cell)) {
            VISIT(plain, &profile->cells[next_cell], (bci / 3 - next_cell) * sizeof *cell);
            OPTIONAL(cell->receiver);
            next_cell = bci / 3 + 1;
        }
        bci = insn.next_bci;
    }
    VISIT(plain, &profile->cells[next_cell], (profile_cell_count(body) - next_cell) * sizeof(ProfileCell));
}

DESCRIBE(describe_body) {
    const MethodBody *body = block;
    REQUIRED(body->method);
    REQUIRED(body->pool);
    REQUIRED(body->state);
    const Profile *profile = profile_find(body);
    const size_t profile_size = sizeof *profile + profile_cell_count(body) * sizeof(ProfileCell);
    OWNS(body->trained, (Block){profile, profile_size, PART_PROFILES, describe_profile, body});
    ATTRIBUTES(body->attributes);
    OWNED(body->handlers, body->handler_count, PART_BYTECODE, NULL, NULL);
    PLAIN(body->code_length);
    PLAIN(body->max_stack);
    PLAIN(body->max_locals);
    PLAIN(body->handler_count);
    VISIT(plain, body->code, body->code_length);
}

static void describe_method(Visitor *v, const Method *method) {
    VISIT(transient, &method->entry, ENTRY_RUNTIME);
    REQUIRED(method->owner);
    PLAIN(method->slot);
    PLAIN(method->access);
    PLAIN(method->kind);
    PLAIN(method->return_type);
    PLAIN(method->arg_count);
    PLAIN(method->arg_slots);
    NAME(method->shape, PART_NAMES);
    if (method_is_linker(method))
        OWNED(method->state, 1, PART_STATE, NULL, NULL);
    else
        REQUIRED(method->state);
    const MethodBody *body = GET(method->body);
    OWNED_BYTES(method->body, body ? sizeof *body + body->code_length : 0, PART_BYTECODE, describe_body, NULL);
    NAME(method->name, PART_SYMBOLS);
    NAME(method->descriptor, PART_SYMBOLS);
    PLAIN(method->flags);
    PLAIN(method->pool_index);
    ATTRIBUTES(method->attributes);
}

DESCRIBE(describe_methods) { EACH(Method, method) describe_method(v, method); }

/* A linker is in no class's table, so the link to it owns it. */
static void describe_call_target(Visitor *v, const MethodLink *target) {
    if (method_is_linker(GET(*target)))
        OWNED(*target, 1, PART_MEMBERS, describe_methods, NULL);
    else
        OPTIONAL(*target);
}

DESCRIBE(describe_call_sites) {
    EACH(MethodLink, site) {
        if (site->offset && links_call_site_is_certain(parent, GET(*site)))
            describe_call_target(v, site);
        else
            TRANSIENT(*site);
    }
}

enum { ATTRIBUTE_HEADER_SIZE = 6 };

typedef VEC(const Symbol *) Texts;

static void add_attribute_names(Texts *texts, const Class *cls, AttributesLink link) {
    const Attributes *attributes = GET(link);
    for (uint32_t at = 0; attributes && at < attributes->length;
         at += ATTRIBUTE_HEADER_SIZE + read_be32(attributes->data + at + 2))
        VEC_PUSH(texts, pool_symbol(cls, read_be16(attributes->data + at)));
}

/* The texts that are read from the pool before a class is adopted, sorted. */
static Texts texts_for_linking(const Class *cls) {
    Texts texts = {0};
    VEC_PUSH(&texts, GET(cls->name));
    add_attribute_names(&texts, cls, cls->attributes);
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        if (pool_tag(cls, i) != POOL_NAME_AND_TYPE) continue;
        VEC_PUSH(&texts, pool_symbol(cls, pool_entry(cls, i)->first));
        VEC_PUSH(&texts, pool_symbol(cls, pool_entry(cls, i)->second));
    }
    qsort(texts.items, texts.count, sizeof *texts.items, compare_pointers);
    return texts;
}

static bool is_string(const Class *cls, const Symbol *text) {
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag(cls, i) == POOL_STRING && pool_symbol(cls, i) == text) return true;
    return false;
}

/* The texts of a generated class may be data of the run, so it takes them from its bytes when it is adopted: all but
 * `needed`, which is empty if the JDK made the class, and only its strings can be. */
static bool is_withheld(const Class *cls, uint16_t index, const Texts *needed) {
    const PoolTag tag = pool_tag(cls, index);
    if (cls->flags & (CLASS_FROM_JAR | CLASS_VM_MADE) || (tag != POOL_UTF8 && tag != POOL_STRING) ||
        !choose_is_adoptable(cls))
        return false;
    const Symbol *text = pool_symbol(cls, index);
    return is_string(cls, text) ||
           (needed->count && !bsearch(&text, needed->items, needed->count, sizeof *needed->items, compare_pointers));
}

static void describe_pool_entry(Visitor *v, const Class *cls, uint16_t index, const Texts *needed) {
    const PoolEntry *entry = pool_entry(cls, index);
    const PoolTag tag = pool_tag(cls, index);
    if (is_withheld(cls, index, needed))
        TRANSIENT(entry->symbol);
    else if (tag == POOL_UTF8 || tag == POOL_CLASS || tag == POOL_STRING || tag == POOL_METHOD_TYPE)
        NAME(entry->symbol, tag == POOL_STRING ? PART_NAMES : PART_SYMBOLS);
    else
        PLAIN(entry->bits);

    if (pool_tag_is_heap_constant(tag))
        REQUIRED(entry->constant);
    else if (tag == POOL_LONG || tag == POOL_DOUBLE)
        PLAIN(entry->low_bits);
    else if (!links_constant_is_certain(cls, index))
        TRANSIENT(entry->low_bits);
    else if (tag == POOL_CLASS || tag == POOL_FIELD)
        OPTIONAL(entry->cls);
    else
        describe_call_target(v, &entry->method);
}

DESCRIBE(describe_pool) {
    const Texts needed =
        choose_is_adoptable(parent) && privacy_is_generated(parent) ? texts_for_linking(parent) : (Texts){0};
    EACH(PoolEntry, entry) describe_pool_entry(v, parent, (uint16_t)(entry - (const PoolEntry *)block), &needed);
    free(needed.items);
}

static bool is_needless(const Class *cls, const Guard *guard) {
    const Class *consulted = GET(guard->expected);
    return !consulted || (guard->kind == GUARD_VERIFICATION && choose_link_is_certain(cls, consulted));
}

DESCRIBE(describe_guards) {
    const GuardList *list = block;
    PLAIN(list->count);
    VISIT(transient, &list->capacity, list->count);
    for (const Guard *guard = list->items; guard < list->items + list->count; guard++) {
        if (is_needless(parent, guard))
            TRANSIENT(guard->expected);
        else
            OPTIONAL(guard->expected);
        OWNED(guard->passed, 1, PART_STATE, NULL, NULL);
        PLAIN(guard->index);
        PLAIN(guard->kind);
        PLAIN(guard->unused);
    }
}

/* 0 if there are none to store. */
static size_t guards_size(const Class *cls) {
    const GuardList *list = GET(cls->guards);
    for (uint32_t i = 0; list && i < list->count; i++)
        if (!is_needless(cls, &list->items[i])) return sizeof *list + list->count * sizeof(Guard);
    return 0;
}

DESCRIBE(describe_selected_methods) { EACH(MethodLink, selected) REQUIRED(*selected); }

DESCRIBE(describe_itable) {
    EACH(InterfaceEntry, entry) {
        REQUIRED(entry->interface);
        OWNED(entry->methods, entry->methods.offset ? class_itable_slot_count(GET(entry->interface)) : 0, PART_CLASSES,
              describe_selected_methods, NULL);
    }
}

DESCRIBE(describe_source) {
    const ClassSource *source = block;
    PLAIN(source->kind);
    NAME(source->url, PART_SYMBOLS);
    PLAIN(source->path_index);
#ifndef FAULT_HEAP_FIELD_KEPT
    OWNED(source->domain, 1, PART_STATE, NULL, NULL);
#else
    OWNED(source->domain, 1, PART_CLASSES, NULL, NULL);
#endif
}

static void describe_hierarchy(Visitor *v, const Class *cls) {
    for (int i = 0; i < CLASS_DISPLAY_SIZE; i++) REQUIRED(cls->display[i]);
    for (int i = 0; i < cls->vtable_count; i++) REQUIRED(cls->vtable[i]);
    OWNED(cls->itable, cls->itable_count + 1U, PART_CLASSES, describe_itable, NULL);
    OWNED(cls->interfaces, cls->interface_count, PART_CLASSES, NULL, NULL);
    REQUIRED(cls->super);
    REQUIRED(cls->component);
    OPTIONAL(cls->array_class);
    if (cls->nest_host.offset && !class_lost_its_nest(cls) && choose_link_is_certain(cls, GET(cls->nest_host)))
        OPTIONAL(cls->nest_host);
    else
        TRANSIENT(cls->nest_host);
    PLAIN(cls->itable_count);
    PLAIN(cls->itable_bucket);
    PLAIN(cls->itable_skips);
    PLAIN(cls->interface_count);
    PLAIN(cls->vtable_count);
    PLAIN(cls->depth);
    PLAIN(cls->this_index);
    PLAIN(cls->super_index);
}

static void describe_members(Visitor *v, const Class *cls) {
    OWNED(cls->pool_tags, cls->pool_count, PART_POOLS, NULL, NULL);
    OWNED(cls->pool, cls->pool_count, PART_POOLS, describe_pool, cls);
    OWNED(cls->call_sites, cls->call_site_count, PART_POOLS, describe_call_sites, cls);
    OWNED_BYTES(cls->guards, guards_size(cls), PART_GUARDS, describe_guards, cls);
    OWNED(cls->fields, cls->field_count, PART_MEMBERS, describe_fields, NULL);
    OWNED(cls->methods, cls->method_count, PART_MEMBERS, describe_methods, NULL);
    REQUIRED(cls->initializer);
    PLAIN(cls->pool_count);
    PLAIN(cls->call_site_count);
    PLAIN(cls->field_count);
    PLAIN(cls->method_count);
}

DESCRIBE(describe_class_fields) {
    const Class *cls = block;
    NAME(cls->name, PART_NAMES);
    NAME(cls->package, PART_NAMES);
    if (choose_is_adoptable(cls))
        VISIT(transient, &cls->loader, space_offset(loader_builtin(LOADER_NONE)));
    else
        REQUIRED(cls->loader);
    OWNS(cls->source, (Block){choose_source(cls), sizeof(ClassSource), PART_CLASSES, describe_source, NULL});
    describe_hierarchy(v, cls);
    describe_members(v, cls);
    OWNED_BYTES(cls->state, cls->state_size, PART_STATE, NULL, NULL);
    OWNED(cls->ref_offsets, cls->ref_count, PART_CLASSES, NULL, NULL);
    ATTRIBUTES(cls->attributes);
    PLAIN(cls->instance_size);
    PLAIN(cls->outline_slots);
    PLAIN(cls->outline_size);
    PLAIN(cls->outline_element_size);
    PLAIN(cls->ref_count);
    PLAIN(cls->root_count);
    PLAIN(cls->state_size);
    PLAIN(cls->access);
    PLAIN(cls->flags);
    PLAIN(cls->element_type);
    PLAIN(cls->primitive_type);
    PLAIN(cls->reference_kind);
    PLAIN(cls->major_version);
    PLAIN(cls->minor_version);
    PLAIN(cls->modifiers);
    PLAIN(cls->content);
    TRANSIENT(cls->keeper);
    TRANSIENT(cls->history);
    REQUIRED(cls->origin);
}

Block describe_class(const Class *cls) {
    return (Block){cls, sizeof *cls + cls->vtable_count * sizeof(MethodLink), PART_CLASSES, describe_class_fields,
                   NULL};
}
