#include "snapshot/write/links.h"
#include "base/lock.h"
#include "base/text.h"
#include "bytecode.h"
#include "guard.h"
#include "questions.h"
#include "snapshot/write/choose.h"
#include "source.h"
#include <search.h>

/* Guards with equal keys share one flag, so a loader is asked once for each class, however many of its classes name it.
 */
typedef struct {
    uint32_t asker, package, expected, named;
    uint32_t *passed;
} SharedFlag;

static MUTEX(RANK_LINKING) flags_lock;
static void *flags;

static int compare_flags(const void *a, const void *b) { return memcmp(a, b, offsetof(SharedFlag, passed)); }

static uint32_t *flag_for(const Class *from, const void *expected, const Class *named, bool is_shared) {
    /* Outside named modules, which classes are accessible does not differ among a loader's packages from run to run. */
    const uint32_t package = from->flags & CLASS_IN_NAMED_MODULE ? from->package.offset : 0;
    SharedFlag key = {is_shared ? from->loader.offset : space_offset(from), package, space_offset(expected),
                      space_offset(named), NULL};
    mutex_lock(&flags_lock);
    SharedFlag **found = tfind(&key, &flags, compare_flags);
    if (!found) {
        key.passed = space_allocate_state(sizeof *key.passed);
        found = tsearch(memcpy(memory_allocate(sizeof key), &key, sizeof key), &flags, compare_flags);
    }
    uint32_t *passed = found ? (*found)->passed : key.passed;
    mutex_unlock(&flags_lock);
    return passed;
}

static StoredGuard add_guard(Class *from, GuardKind kind, uint16_t index, const void *expected, const Class *named) {
    /* A security manager may answer differently for each class that asks. */
    const bool is_class = kind == GUARD_CONSTANT && !named;
    const bool is_shared = kind != GUARD_CONSTANT || !access_package_may_be_refused(from, is_class ? expected : named);
    const uint32_t *passed = flag_for(from, expected, named, is_shared);
    const Guard guard = {
        .expected.offset = space_offset(expected), .passed.offset = space_offset(passed), .index = index, .kind = kind};
    return (StoredGuard){guard_add(from, guard), passed};
}

static bool names_foreign_class(const Symbol *descriptor) {
    for (const char *type = descriptor->text; (type = strchr(type, 'L')); type = strchr(type, ';'))
        if (!text_starts_with(type + 1, "java/")) return true;
    return false;
}

static uint16_t access_of_member(const Class *from, uint16_t index) {
    const PoolEntry *entry = pool_entry(from, index);
    return pool_tag(from, index) == POOL_FIELD ? GET(entry->field)->access : GET(entry->method)->access;
}

/* Whether only a third class, the host of their nest, says that `from` may use the member. */
static bool depends_on_nest_host(const Class *from, uint16_t index, const Class *owner) {
    const Class *own = class_identity(from);
    return access_of_member(from, index) & ACC_PRIVATE && owner != own && !(own->flags & CLASS_TRUSTED) &&
           GET(own->nest_host) != owner && GET(owner->nest_host) != own;
}

/* The named class decides the member, unless resolving it also asks a nest's host, imposes loader constraints or spins
 * a class. */
static bool member_needs_guard(const Class *from, uint16_t index) {
    const Class *owner = pool_linked_class(from, index);
    if (from->flags & CLASS_VM_MADE) return false;
    if (owner->flags & CLASS_VM_MADE) return choose_is_adoptable(owner);
    if (depends_on_nest_host(from, index, owner)) return true;
    return owner->loader.offset != from->loader.offset &&
           (!loader_is_builtin(GET(from->loader)) || class_is_appended_to_boot(owner)) &&
           names_foreign_class(pool_member_descriptor(from, index));
}

static const Class *named_class(const Class *from, uint16_t index) {
    return pool_linked_class(from, pool_tag(from, index) == POOL_CLASS ? index : pool_entry(from, index)->first);
}

/* Resolving a name loads its class, which an agent can see. So a use of a certain link that would leave the class
 * frozen is guarded all the same. The core classes are thawed for any agent, and a VM-made class is shown as a whole.
 */
static bool may_be_frozen_for(const Class *from, const Class *named) {
    if (from->flags & CLASS_VM_MADE || !named) return false;
    while (class_is_array(named)) named = GET(named->component);
    return !class_is_primitive(named) && !(named->flags & CLASS_CORE) && !class_is_subtype(from, named);
}

static bool is_inherited_static(const Class *from, uint16_t index) {
    return access_of_member(from, index) & ACC_STATIC && named_class(from, index) != pool_linked_class(from, index);
}

/* A cast passes only for a class that has instances, and the interpreter throws for the others. */
static bool has_no_barrier(const Class *from, Opcode op, uint16_t index) {
    return op == OP_instanceof ||
           (op == OP_invokestatic && GET(pool_entry(from, index)->method)->flags & METHOD_SUBSTITUTED);
}

bool links_constant_is_certain(const Class *from, uint16_t index) {
    if (!pool_linked_class(from, index)) return false;
    const bool is_method = pool_tag(from, index) != POOL_CLASS && pool_tag(from, index) != POOL_FIELD;
    if (from->flags & CLASS_VM_MADE || (is_method && method_is_linker(GET(pool_entry(from, index)->method))))
        return true;
    const Class *named = named_class(from, index);
    if (!named || !choose_is_stored(named) || !choose_link_is_certain(from, named)) return false;
    return pool_tag(from, index) == POOL_CLASS ||
           !(member_needs_guard(from, index) || (is_inherited_static(from, index) && may_be_frozen_for(from, named)));
}

bool links_call_site_is_certain(const Class *from, const Method *target) {
    return GET(target->owner) == from || !choose_is_adoptable(GET(target->owner));
}

static bool guard_for(Class *from, const uint8_t *pc, StoredGuard *guard) {
    *guard = (StoredGuard){0};
    if (*pc == OP_invokedynamic) {
        const uint16_t site = call_site_index(pc);
        const Method *target = GET(GET(from->call_sites)[site]);
        if (!links_call_site_is_certain(from, target)) *guard = add_guard(from, GUARD_CALL_SITE, site, target, NULL);
        return true;
    }
    const uint16_t index = *pc == OP_ldc ? pc[1] : read_be16(pc + 1);
    const Class *named = named_class(from, index);
    if (links_constant_is_certain(from, index) && !(has_no_barrier(from, *pc, index) && may_be_frozen_for(from, named)))
        return true;
    if (!named || !choose_is_stored(named)) return false;
    if (pool_tag(from, index) == POOL_CLASS)
        *guard = add_guard(from, GUARD_CONSTANT, index, named, NULL);
    else if (member_needs_guard(from, index))
        *guard = add_guard(from, GUARD_CONSTANT, index, GET(pool_entry(from, index)->method), named);
    else
        *guard = add_guard(from, GUARD_CONSTANT, pool_entry(from, index)->first, named, NULL);
    return true;
}

const StoredLinks *links_begin(void) {
    static const StoredLinks links = {choose_is_stored, guard_for};
    return &links;
}

void links_end(void) {
    tdestroy(flags, free);
    flags = NULL;
}
