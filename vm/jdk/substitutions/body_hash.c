/* Hashing what a method means, rather than the bytes that say it.
 *
 * A class file's bytes change with any edit to the class: constants are renumbered, an ldc grows into an ldc_w and
 * moves every branch, lines shift, and lambdas get other numbers. None of that may cost the method its substitute,
 * while any change to what it does must. So the method is first written out in a canonical form. Each constant stands
 * there with its value in place of its index, each branch target is the ordinal of an instruction, and attributes are
 * left out.
 *
 * A fix may just as well be made in a helper. So the form goes on with each method that the ones before it call, or
 * make a lambda of, as long as it is in a class that is followed. A nested class is followed with its outer one. Where
 * the code makes an instance of it, all its methods count, as any could be called from outside. */
#include "vm/jdk/substitutions/body_hash.h"
#include "base/text.h"
#include "bytecode.h"
#include "hierarchy.h"
#include "jimage.h"
#include "loader.h"
#include "source.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/parser.h"
#include "vm/classfile/writer.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/module.h"
#include <xxhash.h>

/* Which of its nested classes are loaded depends on the program. */
static bool copy_live(Loader *loader, const Symbol *name, Class *draft) {
    const Class *loaded = strchr(name->text, '$') ? NULL : loader_find_live(loader, name);
    if (loaded) *draft = *class_current(loaded);
    return loaded;
}

static bool parse_draft(Drafts *drafts, const Symbol *name, Class *draft) {
    const Class *loaded = loader_find(loader_boot(), name);
    const bool may_be_transformed =
        loaded && !class_is_frozen(loaded) && loaded->source.offset && GET(loaded->source)->kind != SOURCE_IMAGE;
    if (may_be_transformed || (loaded && class_current(loaded) != loaded)) {
        *draft = *class_current(loaded);
        return true;
    }
    const Symbol *module = module_for_boot_class(name);
    if (!module) return false;
    const BootPathClass patch = boot_path_find(module, name);
    const Bytes bytes =
        patch.origin ? (Bytes){patch.bytes.items, patch.bytes.count} : jimage_find(module->text, name->text, ".class");
    const ParseOptions options = {.segments = &loader_boot()->segments,
                                  .blocks = &drafts->blocks,
                                  .symbols = &drafts->symbols,
                                  .trusted = !patch.origin,
                                  .boot_loader = true,
                                  .preview = true};
    const bool parsed = bytes.data && classfile_parse(bytes, &options, draft, &(Error){0});
    if (!patch.origin) jimage_release(bytes);
    free(patch.bytes.items);
    return parsed;
}

const Class *drafts_find(Drafts *drafts, const Symbol *name) {
    for (size_t i = 0; i < drafts->classes.count; i++)
        if (GET(drafts->classes.items[i]->name) == name) return drafts->classes.items[i];
    Class draft = {0};
    if (!(drafts->loader ? copy_live(drafts->loader, name, &draft) : parse_draft(drafts, name, &draft))) return NULL;
    Class *kept = memcpy(memory_allocate(sizeof draft), &draft, sizeof draft);
    VEC_PUSH(&drafts->classes, kept);
    return kept;
}

void drafts_release(Drafts *drafts) {
    for (size_t i = 0; i < drafts->classes.count; i++) free(drafts->classes.items[i]);
    free(drafts->classes.items);
    segment_take_back(&loader_boot()->segments, &drafts->blocks);
    free(drafts->blocks.items);
    symbol_release(&drafts->symbols);
}

typedef struct {
    const Class *cls;
    const Method *method;
} Reached;

typedef struct {
    Drafts *drafts;
    const Class *owner;
    VEC(const Symbol *) followed;
    VEC(Reached) reached; /* In the order of the form. */
    ByteVec form;
} Walk;

static void put_number(Walk *walk, uint32_t number) { put_bytes(&walk->form, &number, sizeof number); }
static void put_text(Walk *walk, const Symbol *text) { put_bytes(&walk->form, text->text, text->length + 1U); }

/* Gives the method's place in the form. */
static uint32_t reach(Walk *walk, const Class *cls, const Method *method) {
    uint32_t place = 0;
    while (place < walk->reached.count && walk->reached.items[place].method != method) place++;
    if (place == walk->reached.count) VEC_PUSH(&walk->reached, (Reached){cls, method});
    return place;
}

/* A NULL name stands for any. */
static void reach_named(Walk *walk, const Class *cls, const Symbol *name) {
    for (const Method *method = GET(cls->methods); method < GET(cls->methods) + cls->method_count; method++)
        if (!(method->flags & METHOD_INJECTED) && (!name || GET(method->name) == name)) reach(walk, cls, method);
}

static const Class *find_class(Walk *walk, const Symbol *name) {
    return name == GET(walk->owner->name) ? walk->owner : drafts_find(walk->drafts, name);
}

static bool is_nested_in(const Symbol *name, const Symbol *outer) {
    return text_starts_with(name->text, outer->text) && name->text[outer->length] == '$';
}

/* The followed class that `name` is, or else one that it is nested in; or NULL. */
static const Symbol *followed_for(const Walk *walk, const Symbol *name) {
    const Symbol *outer = NULL;
    for (size_t i = 0; i < walk->followed.count; i++) {
        if (name == walk->followed.items[i]) return name;
        if (is_nested_in(name, walk->followed.items[i])) outer = walk->followed.items[i];
    }
    return outer;
}

static void put_member(Walk *walk, const Class *cls, uint16_t index) {
    const Symbol *owner = pool_symbol(cls, pool_entry(cls, index)->first), *name = pool_member_name(cls, index),
                 *descriptor = pool_member_descriptor(cls, index);
    const Symbol *followed = pool_tag(cls, index) == POOL_FIELD ? NULL : followed_for(walk, owner);
    const Class *target = followed ? find_class(walk, owner) : NULL;
    const Method *callee = target ? class_declared_method(target, name, descriptor) : NULL;
    put_text(walk, owner);
    put_text(walk, descriptor);
    if (!callee || !(callee->access & ACC_SYNTHETIC)) put_text(walk, name);
    if (callee) put_number(walk, reach(walk, target, callee));
    if (callee && followed != owner && name == SYMBOL("<init>")) reach_named(walk, target, NULL);
}

static void put_constant(Walk *walk, const Class *cls, uint16_t index) {
    const PoolEntry *entry = pool_entry(cls, index);
    put_number(walk, pool_tag(cls, index));
    switch (pool_tag(cls, index)) {
    case POOL_UNUSED: return; /* What a handler that catches everything names. */
    case POOL_LONG:
    case POOL_DOUBLE: put_number(walk, entry->low_bits); /* Falls through. */
    case POOL_INTEGER:
    case POOL_FLOAT: return put_number(walk, entry->bits);
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD: return put_member(walk, cls, index);
    case POOL_METHOD_HANDLE: put_number(walk, entry->first); return put_constant(walk, cls, entry->second);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC: {
        const BootstrapMethod bootstrap = attributes_bootstrap_method(cls, entry->first);
        put_text(walk, pool_member_name(cls, index));
        put_text(walk, pool_member_descriptor(cls, index));
        put_constant(walk, cls, bootstrap.handle_index);
        put_number(walk, bootstrap.argument_count);
        for (int i = 0; i < bootstrap.argument_count; i++) put_constant(walk, cls, bootstrap_argument(bootstrap, i));
        return;
    }
    default: return put_text(walk, pool_symbol(cls, index));
    }
}

/* `ordinals` has the number of the instruction at each index. */
static void put_instruction(Walk *walk, const Class *cls, const Insn *insn, const uint16_t *ordinals) {
    const OperandFormat format = op_info[insn->op].format;
    put_number(walk, insn->op == OP_ldc_w ? OP_ldc : insn->op);
    if (format >= FMT_POOL1 && format <= FMT_POOL4) {
        put_constant(walk, cls, insn_pool_index(insn));
        if (insn->op == OP_multianewarray) put_number(walk, insn->code[insn->next_bci - 1]);
    } else if (op_info[insn->op].flags & OPF_BRANCH) {
        put_number(walk, ordinals[insn_target(insn)]);
    } else if (format == FMT_SWITCH) {
        put_number(walk, insn_case_count(insn));
        for (uint32_t i = 0; i < insn_case_count(insn); i++) put_number(walk, (uint32_t)insn_case_key(insn, i));
        for (uint32_t way = 0; way <= insn_case_count(insn); way++)
            put_number(walk, ordinals[insn_way_target(insn, way)]);
    } else {
        put_bytes(&walk->form, insn->code + insn->bci, insn->next_bci - insn->bci);
    }
}

static void put_body(Walk *walk, const Class *cls, const MethodBody *body) {
    uint16_t *ordinals = memory_allocate((body->code_length + 1U) * sizeof *ordinals), count = 0;
    for (uint32_t bci = 0; bci < body->code_length; bci = insn_at(body->code, bci).next_bci) ordinals[bci] = count++;
    put_number(walk, ordinals[body->code_length] = count);
    for (Insn insn = {0}; insn.next_bci < body->code_length;) {
        insn = insn_at(body->code, insn.next_bci);
        put_instruction(walk, cls, &insn, ordinals);
    }
    put_number(walk, body->handler_count);
    for (int i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(body->handlers)[i];
        put_number(walk, ordinals[handler->start]);
        put_number(walk, ordinals[handler->end]);
        put_number(walk, ordinals[handler->handler]);
        put_constant(walk, cls, handler->catch_type);
    }
    free(ordinals);
}

/* Its name is left to the row or the call that leads to it. In a loaded class it may have been replaced. */
static void put_method(Walk *walk, Reached reached) {
    put_number(walk, reached.method->access & (ACC_STATIC | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT));
    put_text(walk, GET(reached.method->descriptor));
    const Method *written = method_with_code(GET(reached.cls->methods), reached.cls->method_count, reached.method);
    if (written->kind == METHOD_BYTECODE) put_body(walk, reached.cls, method_body(written));
}

static const char *next_word(const char *word) {
    word += strcspn(word, " ");
    return word + (*word == ' ');
}

/* The class that a word of the helpers names: the owner's package, if it needs that, and then the rest. */
typedef struct {
    const char *package, *rest;
    int package_length, rest_length;
} HelperClass;

static HelperClass helper_class(const char *owner, const char *word) {
    const size_t length = strcspn(word, ". ");
    if (!length) return (HelperClass){"", owner, 0, (int)strlen(owner)};
    return (HelperClass){owner, word, memchr(word, '/', length) ? 0 : (int)(strrchr(owner, '/') + 1 - owner),
                         (int)length};
}

static void add_helper(Walk *walk, const char *word) {
    const char *end = word + strcspn(word, " "), *dot = memchr(word, '.', (size_t)(end - word));
    const HelperClass named = helper_class(class_name(walk->owner), word);
    char *text = memory_format("%.*s%.*s", named.package_length, named.package, named.rest_length, named.rest);
    const Symbol *name = symbol_of_for(&walk->drafts->symbols, text);
    free(text);
    VEC_PUSH(&walk->followed, name);
    const Class *cls = dot ? find_class(walk, name) : NULL;
    if (!cls) return;
    const size_t method_length = (size_t)(end - dot - 1);
    reach_named(walk, cls, dot[1] == '*' ? NULL : symbol_intern_for(&walk->drafts->symbols, dot + 1, method_length));
    put_number(walk, (uint32_t)walk->reached.count);
}

uint32_t body_hash(Drafts *drafts, const Class *owner, const Method *method, const char *helpers) {
    if (method->access & ACC_NATIVE) return NATIVE_BODY;
    Walk walk = {.drafts = drafts, .owner = owner};
    VEC_PUSH(&walk.followed, GET(owner->name));
    reach(&walk, owner, method);
    for (const char *word = helpers; *word; word = next_word(word)) add_helper(&walk, word);
    for (size_t i = 0; i < walk.reached.count; i++) put_method(&walk, walk.reached.items[i]);
    const uint32_t hash = (uint32_t)XXH3_64bits(walk.form.items, walk.form.count);
    free(walk.followed.items);
    free(walk.reached.items);
    free(walk.form.items);
    return hash > ANY_BODY ? hash : ~hash;
}

static bool has_same_outer_class(HelperClass named, const char *name) {
    if (strncmp(name, named.package, (size_t)named.package_length) != 0) return false;
    const char *rest = name + named.package_length;
    const size_t length = strcspn(rest, "$");
    return length == strcspn(named.rest, "$. ") && !memcmp(rest, named.rest, length);
}

bool body_hash_may_cover(const char *owner, const char *helpers, const char *name) {
    for (const char *word = helpers; *word; word = next_word(word))
        if (has_same_outer_class(helper_class(owner, word), name)) return true;
    return has_same_outer_class(helper_class(owner, ""), name);
}
