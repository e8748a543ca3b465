/* Fields and array elements. */
#include "hierarchy.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/object.h"

/* `inputs` has room for the address and one more. */
static Node access_node(IrOp op, const Place *place, Node **inputs) {
    Node node = {
        .op = op, .address = place->mode, .value_type = place->type, .bits = place->displacement, .inputs = inputs};
    node.order = place->order;
    node.is_bounds_checked = place->is_bounds_checked;
    node.memory = place->order || place->mode == AT_RAW ? MEMORY_UNKNOWN : place->memory;
    if (op == IR_LOAD) node.type = place->vector ?: type_widened(place->type);
    if (place->base) inputs[node.input_count++] = place->base;
    if (place->index) inputs[node.input_count++] = place->index;
    return node;
}

/* The state for an access that is to fault on null, or NULL if the base is sure not to be. */
static FrameState *implicit_null_check(Builder *b, const Place *place) {
    if (!place->checks_null || is_non_null_in(b, place->base, b->block)) return NULL;
    if (place->displacement >= SPACE_RUNTIME_TABLE) {
        null_check(b, place->base);
        return NULL;
    }
    assume(b, test_non_null(b, place->base), b->block);
    return capture_state(b, STATE_FAILING, 0);
}

Node *load(Builder *b, Place place) {
    Node model = access_node(IR_LOAD, &place, (Node *[2]){0});
    Node *value = model.memory == MEMORY_UNKNOWN ? NULL : find_numbered(b, &model, place.memory);
    if (value) return value;
    model.state = implicit_null_check(b, &place);
    value = append(b, &model);
    if (place.order)
        forget_all_memory(b);
    else if (model.memory != MEMORY_UNKNOWN)
        number(b, &model, place.memory, value, b->block);
    return value;
}

static Node card_node(const Place *place, Node **inputs) {
    Place card = *place;
    card.type = TYPE_REF;
    card.order = ORDER_PLAIN;
    if (place->mode == AT_OBJECT && place->memory != MEMORY_REFERENCE_ELEMENTS) card.displacement = 0;
    return access_node(IR_MARK_CARD, &card, inputs);
}

/* A card stays marked until the next collection. */
void mark_card(Builder *b, Place place) {
    const Node whole = card_node(&(Place){.mode = AT_OBJECT, .base = place.base}, (Node *[2]){0});
    if (find_numbered(b, &whole, MEMORY_SAFEPOINTS)) return;
    const Node model = card_node(&place, (Node *[2]){0});
    append_numbered(b, &model, MEMORY_SAFEPOINTS);
}

void skip_cards_of_new(Builder *b, Node *object) {
    const Node key = card_node(&(Place){.mode = AT_OBJECT, .base = object}, (Node *[2]){0});
    number(b, &key, MEMORY_SAFEPOINTS, object, b->block);
}

MemoryKind memory_of_elements(JavaType type) {
    switch (type) {
    case TYPE_REF: return MEMORY_REFERENCE_ELEMENTS;
    case TYPE_CHAR: return MEMORY_CHAR_ELEMENTS;
    case TYPE_SHORT: return MEMORY_SHORT_ELEMENTS;
    case TYPE_INT: return MEMORY_INT_ELEMENTS;
    case TYPE_LONG: return MEMORY_LONG_ELEMENTS;
    case TYPE_FLOAT: return MEMORY_FLOAT_ELEMENTS;
    case TYPE_DOUBLE: return MEMORY_DOUBLE_ELEMENTS;
    default: return MEMORY_BYTE_ELEMENTS;
    }
}

/* Native memory holds no field or element, and an offset into a primitive array stays within its elements. */
static void forget_raw_target(Builder *b, const Node *address) {
    if (address->op != IR_ADDRESS) return;
    const TypeFact base = type_of(b, address->inputs[0]);
    if (base.cls && class_is_array(base.cls) && base.cls->element_type != TYPE_REF)
        forget_memory(b, memory_of_elements(base.cls->element_type));
    else
        forget_all_memory(b);
}

/* The load that would give back what `store` has put into an object. */
static Node load_after(const Node *store) {
    return (Node){.op = IR_LOAD,
                  .type = type_widened(store->value_type),
                  .value_type = store->value_type,
                  .bits = store->bits,
                  .inputs = store->inputs,
                  .input_count = 1};
}

/* `earlier` is into a new object. */
static bool may_overlap(const Node *earlier, const Node *store) {
    if (store->inputs[0] != earlier->inputs[0] && node_is_new(store->inputs[0])) return false;
    return store->address != AT_OBJECT || (store->bits < earlier->bits + type_size(earlier->value_type) &&
                                           earlier->bits < store->bits + type_size(store->value_type));
}

/* A store hides all that is known of its kind of memory. That would lose the classes of what has just been put into new
 * objects, such as each but the last of a call's variable arguments, so those facts are carried over. */
static void renew_after_store(Builder *b, const Node *store) {
    const Node *kept[RECENT_STORES];
    size_t count = 0;
    for (size_t i = 0; i < RECENT_STORES && b->recent_stores[i] && store->input_count > 1; i++) {
        const Node *earlier = b->recent_stores[i];
        if (earlier->memory == store->memory && !may_overlap(earlier, store) &&
            find_numbered(b, (Node[]){load_after(earlier)}, store->memory) == earlier->inputs[1])
            kept[count++] = earlier;
    }
    renew_memory(b, store->memory);
    while (count--) number(b, (Node[]){load_after(kept[count])}, store->memory, kept[count]->inputs[1], b->block);
    if (b->graph->request.is_hot && store->address == AT_OBJECT && node_is_new(store->inputs[0]))
        b->recent_stores[b->recent_count++ % RECENT_STORES] = store;
}

void store(Builder *b, Place place, Node *value) {
    Node model = access_node(IR_STORE, &place, (Node *[3]){0});
    model.inputs[model.input_count++] = value;
    model.state = implicit_null_check(b, &place);
    const Node *node = append(b, &model);
    if (place.type == TYPE_REF && place.mode != AT_THREAD && !node_is_zero(value)) mark_card(b, place);
    if (place.mode == AT_RAW && !place.order) return forget_raw_target(b, place.base);
    if (model.memory == MEMORY_UNKNOWN) return forget_all_memory(b);
    renew_after_store(b, node);
    const Node key = access_node(IR_LOAD, &place, (Node *[2]){0});
    if (place.type == value->type) number(b, &key, place.memory, value, b->block);
}

void append_fence(Builder *b, MemoryOrder order) {
    if (target_needs_fence(order)) append(b, &(Node){.op = IR_FENCE, .order = order});
}

static bool has_final_instance_field(const Class *cls) {
    for (uint32_t i = 0; i < cls->field_count; i++)
        if ((GET(cls->fields)[i].access & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL) return true;
    return false;
}

/* JLS 17.5.1. A reader needs nothing, as its load of the field depends on its load of the object. */
void publish_final_fields(Builder *b) {
    if (GET(b->scope->method->name) == SYMBOL("<init>") && has_final_instance_field(b->scope->owner))
        append_fence(b, ORDER_RELEASE);
}

Node *load_from_space(Builder *b, Node *base, size_t offset, JavaType type) {
    if (node_is_constant(base) && base->link) {
        base = link_constant(b, (const char *)base->link + offset);
        offset = 0;
    }
    return load(b, (Place){.mode = AT_SPACE,
                           .base = base,
                           .displacement = (int64_t)offset,
                           .type = type,
                           .memory = MEMORY_SAFEPOINTS});
}

static Node *load_header(Builder *b, Node *object, size_t offset, MemoryKind memory) {
    return load(b, (Place){.mode = AT_OBJECT,
                           .base = object,
                           .displacement = (int64_t)offset,
                           .type = TYPE_INT,
                           .memory = memory,
                           .checks_null = true});
}

void null_check(Builder *b, Node *object) {
    if (!is_non_null_in(b, object, b->block)) load_header(b, object, offsetof(ObjectHeader, cls), MEMORY_SAFEPOINTS);
}

/* An object keeps its class, but loading that again is cheaper than keeping it across a call. */
Node *class_of(Builder *b, Node *object) {
    const TypeFact known = type_of(b, object);
    if (!known.exact || !may_refer_to(b, known.cls))
        return load_header(b, object, offsetof(ObjectHeader, cls), MEMORY_SAFEPOINTS);
    null_check(b, object);
    return link_constant(b, known.cls);
}

Node *length_of(Builder *b, Node *array) {
    if (node_is_number(array) && array->bits) return int_constant(b, array_length((Ref)array->bits));
    if (node_is_new_array(array)) return array->inputs[1];
    Node *length = load_header(b, array, ARRAY_LENGTH_OFFSET, MEMORY_IMMUTABLE);
    length->is_never_negative = true;
    return length;
}

static Place field_place(Builder *b, const Field *field, Node *object) {
    Place place = {.type = field->type,
                   .memory = MEMORY_FIELDS + GET(field->name)->hash % MEMORY_REFERENCE_ELEMENTS,
                   .order = field->access & ACC_VOLATILE ? ORDER_VOLATILE : ORDER_PLAIN};
    place.mode = object ? AT_OBJECT : AT_SPACE;
    place.base = object ? object : link_constant(b, field_static_address(field));
    place.displacement = object ? field->offset : 0;
    place.checks_null = object;
    return place;
}

static bool is_field(const Field *field, const Symbol *owner, const Symbol *name) {
    return GET(field->name) == name && GET(GET(field->owner)->name) == owner;
}

static bool is_call_site_target(const Field *field) {
    return is_field(field, SYMBOL("java/lang/invoke/CallSite"), SYMBOL("target"));
}

/* The initializer of a static's class may be running on another thread. */
static bool has_constant_holder(const Field *field, const Node *object) {
    if (!object) return class_status(GET(field->owner)) == CLASS_INITIALIZED;
    return node_is_number(object) && object->bits &&
           class_is_subtype(object_class((Ref)object->bits), GET(field->owner));
}

/* A @Stable field may yet be set, and a constructor may be under way. The JDK's set their numbers before they let the
 * object out. */
static bool keeps_zero(const Field *field) {
    const bool is_set_early = field->type != TYPE_REF && GET(field->owner)->flags & CLASS_TRUSTED;
    return field->access & ACC_FINAL && (field->access & ACC_STATIC || is_set_early);
}

static void note_stable(Node *array, size_t dimensions) {
    if (dimensions > array->stable_dimensions) array->stable_dimensions = dimensions > 1 ? 2 : 1;
}

static Node *fold_field(Builder *b, const Field *field, const Node *object) {
    if (builds_stored_code(b) || !has_constant_holder(field, object) || !field_fold(field)) return NULL;
    const Ref holder = object ? (Ref)object->bits : 0;
    if (is_call_site_target(field)) {
        if (!b->graph->request.is_hot || !call_site_fold(holder)) return NULL;
        depend(b, dependency_on_call_site(holder));
    }
    const Value value =
        value_load(holder ? object_field(holder, field->offset) : field_static_address(field), field->type);
    if (!value.j && !keeps_zero(field)) return NULL;
    depend(b, dependency_on(ON_FIELD, field));
    Node *folded = value_constant(b, field->type, value);
    if (field->flags & FIELD_STABLE && value.j) note_stable(folded, strspn(GET(field->descriptor)->text, "["));
    return folded;
}

static bool depend_on_field(Builder *b, const Field *field) {
    const bool is_constant = !builds_stored_code(b) && field_fold(field);
    if (is_constant) depend(b, dependency_on(ON_FIELD, field));
    return is_constant;
}

/* What a lambda has captured is stored once, and so stays known across calls and loops. */
static bool is_captured(const Builder *b, const Field *field, const Node *object) {
    return b->graph->request.is_hot && object && node_is_new(object) && GET(field->owner)->flags & CLASS_VM_MADE &&
           field->access & ACC_FINAL && field->type == type_widened(field->type);
}
#define CAPTURE_KEY(field, object) (&(Node){.op = IR_STORE, .bits = (field)->offset, INPUTS(object)})

static Node *find_captured(Builder *b, const Field *field, Node *object) {
    Node *value = is_captured(b, field, object) ? find_numbered(b, CAPTURE_KEY(field, object), MEMORY_IMMUTABLE) : NULL;
    return value && depend_on_field(b, field) ? value : NULL;
}

/* Whether a load stays good across calls. One from a new object is better served by the store before it. */
static bool is_settled(Builder *b, const Field *field, const Node *object) {
    if (!b->graph->request.is_hot || !object || node_is_new(object) || !(field->access & ACC_FINAL) ||
        !class_has_true_finals(GET(field->owner)))
        return false;
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (GET(scope->method->name) == SYMBOL("<init>") && scope->method->owner.offset == field->owner.offset)
            return false;
    return depend_on_field(b, field);
}

Node *load_field(Builder *b, const Field *field, Node *object, bool checks_null) {
    Node *value = fold_field(b, field, object) ?: find_captured(b, field, object);
    if (value) return value;
    Place place = field_place(b, field, object);
    place.checks_null &= checks_null;
    if (is_settled(b, field, object)) place.memory = MEMORY_IMMUTABLE;
    /* A loop must see a collection clear the one, and another thread set the other. */
    if (is_field(field, SYMBOL("java/lang/ref/Reference"), SYMBOL("referent"))) place.order = ORDER_OPAQUE;
    if (is_call_site_target(field)) place.order = ORDER_VOLATILE;
    return declared_as(b, load(b, place), GET(field->descriptor)->text);
}

void store_field(Builder *b, const Field *field, Node *object, Node *value) {
    store(b, field_place(b, field, object), value);
    if (is_captured(b, field, object)) number(b, CAPTURE_KEY(field, object), MEMORY_IMMUTABLE, value, b->block);
}

/* No other thread knows `target` yet. */
void copy_field(Builder *b, const Field *field, Node *target, Node *source) {
    Place from = field_place(b, field, source), to = field_place(b, field, target);
    if (from.order) from.memory = MEMORY_UNKNOWN;
    from.order = to.order = ORDER_PLAIN;
    store(b, to, load(b, from));
}

const Field *boot_field(const char *class_name, const char *name) {
    const Class *cls = loader_find_boot(class_name);
    return cls ? class_declared_field(cls, symbol_of(name), NULL) : NULL;
}

void parse_field_access(Builder *b) {
    const Scope *scope = b->scope;
    const Opcode op = scope->insn.op;
    const Field *field = resolve_field_insn(NULL, scope->body, scope->insn.code + scope->insn.bci);
    if (!field || !use_link(b, GET(field->owner))) return trap(b, STATE_OUTDATED);
    if (heeds_debugger(b) && vm_hooks.debugger->is_watched(field)) return trap(b, STATE_RARE);
    if (field->access & ACC_STATIC) ensure_initialized(b, GET(field->owner));
    Node *value = op == OP_putfield || op == OP_putstatic ? pop(b, field->type) : NULL;
    Node *object = field->access & ACC_STATIC ? NULL : pop(b, TYPE_REF);
    if (object && !throw_if_often_null(b, object)) return;
    if (!value) return push(b, load_field(b, field, object, true));
    if (field->type == TYPE_BOOLEAN && !is_trusted_code(b)) value = convert(b, value, TYPE_BOOLEAN);
    store_field(b, field, object, value);
}

Place element_place(Node *array, Node *index, JavaType type) {
    Place place = {.mode = AT_ELEMENT, .base = array, .index = index, .displacement = ARRAY_DATA_OFFSET, .type = type};
    place.memory = memory_of_elements(type);
    if (node_is_number(index) && (uint64_t)index->bits < 1 << 24) {
        place.mode = AT_OBJECT;
        place.index = NULL;
        place.displacement += index->bits * type_size(type);
    }
    return place;
}

/* May leave no block. */
static Place pop_element(Builder *b, JavaType type) {
    Node *index = pop(b, TYPE_INT), *array = pop(b, TYPE_REF);
    if (throw_if_array_often_null(b, array))
        check_or_throw(b, (Test){IF_BELOW, index, length_of(b, array), false}, FAILED_INDEX,
                       b->scope->insn_top - b->scope->top);
    Place place = element_place(array, index, type);
    place.is_bounds_checked = true;
    return place;
}

/* An element of a @Stable array stays as it is once it is not zero. */
static Node *fold_element(Builder *b, const Place *place) {
    if (!place->base->stable_dimensions || place->mode != AT_OBJECT) return NULL;
    const Ref array = (Ref)place->base->bits;
    if (place->displacement >= ARRAY_DATA_OFFSET + (int64_t)array_length(array) * type_size(place->type)) return NULL;
    const Value value = value_load(object_field(array, (size_t)place->displacement), place->type);
    if (!value.j) return NULL;
    Node *folded = value_constant(b, place->type, value);
    note_stable(folded, place->base->stable_dimensions - 1U);
    return folded;
}

void parse_array_load(Builder *b, JavaType type) {
    const Place place = pop_element(b, type);
    if (!b->block) return;
    Node *value = fold_element(b, &place);
    if (value) return push(b, value);
    value = load(b, place);
    const Class *array_class = type == TYPE_REF ? type_of(b, place.base).cls : NULL;
    if (array_class && class_is_array(array_class)) learn_type(b, value, GET(array_class->component), false, b->block);
    push(b, value);
}

static bool is_sure_to_fit(const Builder *b, const Node *array, const Node *value) {
    if (node_is_zero(value)) return true;
    if (value->op == IR_LOAD && value->address == AT_ELEMENT && value->inputs[0] == array) return true;
    const TypeFact known = type_of(b, array);
    if (!known.exact || !class_is_array(known.cls)) return false;
    const Class *component = GET(known.cls->component), *value_class = type_of(b, value).cls;
    return GET(component->name) == SYMBOL("java/lang/Object") ||
           (value_class && class_is_subtype(value_class, component));
}

/* JVMS 6.5, bastore: a boolean array keeps only the lowest bit. */
static Node *masked_for(Builder *b, Node *array, Node *value) {
    const TypeFact known = type_of(b, array);
    if (is_trusted_code(b) || (node_is_number(value) && !(value->bits & ~1))) return value;
    if (known.exact) return known.cls->element_type == TYPE_BOOLEAN ? convert(b, value, TYPE_BOOLEAN) : value;
    Node *letter = load_from_space(b, class_of(b, array), offsetof(Class, element_type), TYPE_BYTE);
    Node *ones_for_bytes = binary_with(b, IR_SHR, binary_with(b, IR_SUB, letter, TYPE_BOOLEAN), 31);
    return binary(b, IR_AND, value, binary_with(b, IR_OR, ones_for_bytes, 1));
}

static void store_or_throw(Builder *b, Place place, Node *value) {
    const Fork presence = fork_on(b, test_non_null(b, value), 0.95F);
    if (enter_fork(b, &presence, presence.no)) {
        store(b, place, value);
        complete_with(b, NULL);
    }
    if (!enter_fork(b, &presence, presence.yes)) return;
    Node *cls = class_of(b, value);
    Node *component = load_from_space(b, class_of(b, place.base), offsetof(Class, component), TYPE_INT);
    if (!throw_unless(b, any_subtype_test(b, cls, component), FAILED_STORE, cls, NULL)) return;
    store(b, place, value);
    complete_with(b, NULL);
}

void parse_array_store(Builder *b, JavaType type) {
    Node *value = pop(b, type);
    const Place place = pop_element(b, type);
    if (!b->block) return;
    if (type == TYPE_BYTE) value = masked_for(b, place.base, value);
    if (type == TYPE_REF && !is_sure_to_fit(b, place.base, value)) {
        if (catches_often(b)) return store_or_throw(b, place, value);
        Node *stub = append_stub(b, STUB_CHECK_STORE, TYPE_VOID, value, place.base, capture_state(b, STATE_FAILING, 3));
        if (deserves_long_code(b)) stub->link = class_array_of(NULL, CACHED(loader_find_boot("java/lang/Object")));
        stub->is_inlined = stub->link;
    }
    store(b, place, value);
}
