#include "vm/core/classes/failures.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/known.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/exception.h"

/* Enough to make an exception again, without keeping its objects alive. */
typedef struct {
    const Class *cls;
    char *message;
} Description;

/* It lies in its loader's memory. */
typedef struct {
    Loader *loader;
    const void *key; /* A failed class constant has a second record, with no error, under the name that it wanted. */
    Description error, cause;
} Failure;

static HashLink failures; /* By the offset of the key. Read without the lock. */
/* Held to link a class constant or to note its failure, so that only one of the two happens. */
static MUTEX(RANK_CLASSES) outcome_lock;

/* One that has no message may yet be given one. */
static bool can_make_again(const Class *cls, bool has_message) {
    return GET(cls->loader) == loader_boot() && !(cls->access & ACC_ABSTRACT) &&
           class_declared_method(cls, SYMBOL("<init>"), SYMBOL("(Ljava/lang/String;)V")) &&
           (has_message || class_declared_method(cls, SYMBOL("<init>"), SYMBOL("()V")));
}

/* An exception's class may have any constructors, so the nearest superclass that throw_new can make stands in. */
static Description describe(Ref exception) {
    const Ref message = FIELD(Ref, exception, "java/lang/Throwable", "detailMessage");
    const Class *cls = object_class(exception);
    while (!can_make_again(cls, message)) cls = GET(cls->super);
    return (Description){cls, message ? string_to_utf8(message) : NULL};
}

static const Failure *find_failure(const void *key) {
    return space_at(hash_first(GET_ACQUIRE(failures), space_offset(key)));
}

static void add(Failure draft) {
    ASSERT_LOCKED_LAST(&outcome_lock);
    ASSERT(space_at(space_offset(draft.key)) == draft.key, "the key of a failure is not in class space");
    Failure *failure = loader_allocate(draft.loader, sizeof *failure);
    *failure = draft;
    hash_insert_shared(&failures, space_offset(draft.key), space_offset(failure));
}

static void remember(const Class *from, const void *key, Ref exception, const Symbol *default_message) {
    Failure failure = {.loader = class_keeper(from), .key = key, .error = describe(exception)};
    if (!failure.error.message && default_message) failure.error.message = memory_format("%s", default_message->text);
    const Ref cause = FIELD(Ref, exception, "java/lang/Throwable", "cause");
    if (cause && cause != exception) failure.cause = describe(cause);
    add(failure);
}

static void remember_linkage_error(const Thread *t, const Class *from, const void *key, const Symbol *default_message) {
    if (!exception_is(t, EXC_LINKAGE)) return;
    mutex_lock(&outcome_lock);
    if (!find_failure(key)) remember(from, key, t->exception, default_message);
    mutex_unlock(&outcome_lock);
}

void failure_remember(Thread *t, const Class *from, const void *key) { remember_linkage_error(t, from, key, NULL); }

void failure_remember_constant(Thread *t, const Class *from, uint16_t index, const void *key) {
    const PoolTag tag = pool_tag(from, index);
    const Symbol *subject = tag == POOL_METHOD_TYPE
                                ? pool_symbol(from, index)
                                : pool_member_name(from, tag == POOL_DYNAMIC ? index : pool_entry(from, index)->second);
    remember_linkage_error(t, from, key, subject);
}

Class *failure_settle(Thread *t, const Class *from, PoolEntry *entry, Class *found) {
    if (!found && !exception_is(t, EXC_LINKAGE)) return NULL;
    mutex_lock(&outcome_lock);
    const bool is_first = !entry->cls.offset && !find_failure(entry);
    if (is_first && found) SET(entry->cls, found);
    if (is_first && !found) {
        remember(from, entry, t->exception, GET(entry->symbol));
        add((Failure){.loader = class_keeper(from), .key = GET(entry->symbol)});
    }
    mutex_unlock(&outcome_lock);
    if (is_first) return found;
    if (t) t->exception = 0;
    return failure_repeat(t, entry) ? NULL : GET(entry->cls);
}

/* Gives whether the exception could be made. */
static bool throw_like(Thread *t, Description description) {
    if (description.message)
        throw_new(t, class_name(description.cls), "%s", description.message);
    else
        throw_without_message(t, class_name(description.cls));
    return object_class(t->exception) == description.cls;
}

bool failure_repeat(Thread *t, const void *key) {
    const Failure *failure = find_failure(key);
    if (!failure || !t) return failure;
    const RootScope scope = scope_open(t);
    const Ref cause = failure->cause.cls && throw_like(t, failure->cause) ? exception_take(t) : 0;
    if (throw_like(t, failure->error) && cause) SET_REF_FIELD(t->exception, "java/lang/Throwable", "cause", cause);
    scope_close(t, scope);
    return true;
}

bool failure_is_on_name(const Loader *loader, const Symbol *name) {
    FOR_HASHED(link, GET_ACQUIRE(failures), space_offset(name)) {
        const Loader *keeper = ((const Failure *)space_at(link))->loader;
        if ((keeper->is_keeper ? GET(keeper->parent) : keeper) == loader) return true;
    }
    return false;
}

char *failure_describe(const void *key) {
    const Failure *failure = find_failure(key);
    if (!failure) return NULL;
    const char *message = failure->error.message;
    return memory_format("%s%s%s", CLASS_JAVA_NAME(failure->error.cls), message ? ": " : "", message ?: "");
}

static uint32_t keep_if_live(uint32_t link) {
    const Failure *failure = space_at(link);
    if (!failure->loader->is_dead) return link;
    free(failure->error.message);
    free(failure->cause.message);
    return 0;
}

void failure_forget_dead(void) {
    ASSERT_WORLD_STOPPED();
    hash_sweep(GET(failures), keep_if_live);
}
