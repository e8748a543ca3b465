/* A table is an array in the order of tagging, and a hash table from references to its indexes. What survives a
 * collection is old, so a young one looks only at the array's end.
 *
 * The collector only queues the tags of dead objects. ObjectFree is sent later, by a thread that Java does not see,
 * as the JDK's debugging agent uses JNI in that callback. */
#include "vm/api/jvmti/tags.h"
#include "base/futex.h"
#include "base/worker.h"
#include "vm/api/jvmti/agents.h"

JVMTI_CAPABILITY(can_tag_objects, ALWAYS);
JVMTI_CAPABILITY(can_generate_object_free_events, ALWAYS);

typedef struct {
    Ref object;
    jlong tag; /* Zero once it has been removed, until a collection drops the entry. */
} Tagged;
typedef VEC(jlong) Tags;

typedef struct TagTable {
    VEC(Tagged) entries;
    size_t old_count;
    HashTable *index; /* Its values count from 1. */
    Tags freed;
} TagTable;

/* Only running threads take it, so a collection need not. */
static MUTEX(RANK_INNERMOST) lock;
static uint32_t batches; /* A futex: counts the collections that have queued a tag. */

static Tagged *find(const TagTable *table, Ref object) {
    const uint32_t number = table ? hash_first(table->index, object) : 0;
    return number ? &table->entries.items[number - 1] : NULL;
}

jlong tag_get(const AgentEnv *agent, Ref object) {
    mutex_lock(&lock);
    const Tagged *entry = find(agent->tags, object);
    const jlong tag = entry ? entry->tag : 0;
    mutex_unlock(&lock);
    return tag;
}

void tag_set(AgentEnv *agent, Ref object, jlong tag) {
    mutex_lock(&lock);
    TagTable *table = agent->tags ?: (agent->tags = memory_allocate(sizeof *table));
    Tagged *entry = find(table, object);
    if (entry) {
        entry->tag = tag;
    } else if (tag) {
        VEC_PUSH(&table->entries, (Tagged){object, tag});
        hash_insert(&table->index, object, (uint32_t)table->entries.count);
    }
    mutex_unlock(&lock);
}

void tags_release(AgentEnv *agent) {
    mutex_lock(&lock);
    TagTable *table = agent->tags;
    agent->tags = NULL;
    mutex_unlock(&lock);
    if (!table) return;
    free(table->entries.items);
    free(table->index);
    free(table->freed.items);
    free(table);
}

static Tags take_freed(const AgentEnv *agent) {
    Tags freed = {0};
    mutex_lock(&lock);
    if (agent->tags) {
        freed = agent->tags->freed;
        agent->tags->freed = (Tags){0};
    }
    mutex_unlock(&lock);
    return freed;
}

static void send_freed(Thread *t, const AgentEnv *owner) {
    const Tags freed = take_freed(owner);
    if (!freed.count) return;
    FOR_EACH_LISTENER(t, EVENT_OBJECT_FREE, jvmtiEventObjectFree) {
        for (size_t i = 0; agent == owner && i < freed.count; i++) callback(env, freed.items[i]);
    }
    free(freed.items);
}

void tags_flush_freed(Thread *t) {
    /* Held across the callbacks, so only blocked threads wait for it. */
    static pthread_mutex_t sending = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (!t || !__atomic_load_n(&batches, __ATOMIC_ACQUIRE)) return;
    thread_block(t);
    pthread_mutex_lock(&sending);
    thread_unblock(t);
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next) send_freed(t, agent);
    pthread_mutex_unlock(&sending);
}

static void *send_for_ever(JNI_UNUSED void *argument) {
    Thread *t;
    while (!(t = thread_adopt(true))) sleep(1); /* Until another thread has ended. */
    for (;;) {
        const uint32_t seen = __atomic_load_n(&batches, __ATOMIC_ACQUIRE);
        tags_flush_freed(t);
        thread_block(t);
        futex_wait(&batches, seen, DEADLINE_NEVER);
        thread_unblock(t);
    }
    return NULL;
}

static void wake_sender(void) {
    enum { SENDER_STACK_SIZE = 1024 * 1024 };
    static bool has_started;
    __atomic_add_fetch(&batches, 1, __ATOMIC_RELEASE);
    if (!has_started) has_started = worker_start("thaw-agents", SENDER_STACK_SIZE, send_for_ever, NULL);
    futex_wake(&batches, 1);
}

static void sweep(TagTable *table, size_t first, bool queues_freed) {
    size_t kept = first;
    for (size_t i = first; i < table->entries.count; i++) {
        const Tagged entry = table->entries.items[i];
        if (entry.tag && gc_is_live(entry.object)) {
            if (kept != i) hash_replace(table->index, entry.object, (uint32_t)i + 1, (uint32_t)kept + 1);
            table->entries.items[kept++] = entry;
            continue;
        }
        hash_remove(table->index, entry.object, (uint32_t)i + 1);
        if (entry.tag && queues_freed) VEC_PUSH(&table->freed, entry.tag);
    }
    table->old_count = table->entries.count = kept;
}

void agents_sweep_tags(GcKind kind) {
    ASSERT_WORLD_STOPPED();
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next) {
        TagTable *table = agent->tags;
        if (!table) continue;
        sweep(table, kind == GC_YOUNG ? table->old_count : 0, agent_listens(agent, NULL, EVENT_OBJECT_FREE));
        if (table->freed.count) wake_sender();
    }
}

void agents_visit_young_tagged(RefVisitor *visitor) {
    ASSERT_WORLD_STOPPED();
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next)
        for (size_t i = agent->tags ? agent->tags->old_count : 0; agent->tags && i < agent->tags->entries.count; i++)
            visitor->visit(visitor, agent->tags->entries.items[i].object);
}

void agents_move_tags(void) {
    ASSERT_WORLD_STOPPED();
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next) {
        for (uint32_t i = 0; agent->tags && i < agent->tags->entries.count; i++) {
            Ref *object = &agent->tags->entries.items[i].object;
            const Ref moved = gc_moved_to(*object);
            if (moved == *object) continue;
            hash_remove(agent->tags->index, *object, i + 1);
            hash_add(agent->tags->index, *object = moved, i + 1);
        }
    }
}

JVMTI_FUNCTION(106, GetTag, jobject object, jlong *tag) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_tag_objects);
    JVMTI_NOT_NULL(tag);
    JVMTI_REQUIRE(jvmti_ref(object), INVALID_OBJECT);
    *tag = tag_get((AgentEnv *)env, jvmti_ref(object));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(107, SetTag, jobject object, jlong tag) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_tag_objects);
    JVMTI_REQUIRE(jvmti_ref(object), INVALID_OBJECT);
    tag_set((AgentEnv *)env, jvmti_ref(object), tag);
    return JVMTI_ERROR_NONE;
}

static bool is_among(jlong tag, const jlong *tags, jint count) {
    while (count && tags[count - 1] != tag) count--;
    return count;
}

JVMTI_FUNCTION(114, GetObjectsWithTags, jint tag_count, const jlong *tags, jint *count, jobject **objects,
               jlong **their_tags) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_tag_objects);
    JVMTI_REQUIRE(tag_count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(tags && count);
    JVMTI_REQUIRE(!is_among(0, tags, tag_count), ILLEGAL_ARGUMENT);
    VEC(Tagged) found = {0};
    mutex_lock(&lock);
    const TagTable *table = ((AgentEnv *)env)->tags;
    for (size_t i = 0; table && i < table->entries.count; i++)
        if (is_among(table->entries.items[i].tag, tags, tag_count)) VEC_PUSH(&found, table->entries.items[i]);
    mutex_unlock(&lock);
    *count = (jint)found.count;
    if (objects) *objects = jvmti_allocate(found.count * sizeof(jobject));
    if (their_tags) *their_tags = jvmti_allocate(found.count * sizeof(jlong));
    for (size_t i = 0; i < found.count; i++) {
        if (objects) (*objects)[i] = jvmti_local(t, found.items[i].object);
        if (their_tags) (*their_tags)[i] = found.items[i].tag;
    }
    free(found.items);
    return JVMTI_ERROR_NONE;
}
