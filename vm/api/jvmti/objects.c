/* Single objects: their sizes and hashes, and the events of allocation and collection. */
#include "hierarchy.h"
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/env.h"
#include "vm/core/threads/native.h"
#include <math.h>

JVMTI_CAPABILITY(can_generate_garbage_collection_events, ALWAYS);
JVMTI_CAPABILITY(can_generate_vm_object_alloc_events, ALWAYS);
JVMTI_CAPABILITY(can_generate_sampled_object_alloc_events, ALWAYS);
JVMTI_CAPABILITY(can_generate_resource_exhaustion_heap_events, ALWAYS);
JVMTI_CAPABILITY(can_generate_resource_exhaustion_threads_events, ALWAYS);

static jint sampling_interval = 512 * 1024;

JVMTI_FUNCTION(154, GetObjectSize, jobject object, jlong *size) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(size);
    JVMTI_REQUIRE(jvmti_ref(object), INVALID_OBJECT);
    *size = (jlong)object_size(jvmti_ref(object));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(58, GetObjectHashCode, jobject object, jint *hash) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(hash);
    JVMTI_REQUIRE(jvmti_ref(object), INVALID_OBJECT);
    *hash = object_identity_hash(root_local(t, jvmti_ref(object)));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(108, ForceGarbageCollection) {
    JVMTI_ENTER(env, PHASE_LIVE);
    world_stop(t);
    gc_collect();
    world_resume(t);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(156, SetHeapSamplingInterval, jint interval) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NEED(env, can_generate_sampled_object_alloc_events);
    JVMTI_REQUIRE(interval >= 0, ILLEGAL_ARGUMENT);
    __atomic_store_n(&sampling_interval, interval, __ATOMIC_RELAXED);
    return JVMTI_ERROR_NONE;
}

void agents_note_pause(AgentEvent event) {
    FOR_EACH_LISTENER(NULL, event, jvmtiEventGarbageCollectionStart) callback(env);
}

/* Each byte is as likely to be sampled as any other, so the gaps between samples are exponentially distributed. */
typedef struct {
    uint32_t thread_id;
    jint interval;
    uint64_t due; /* In the thread's allocated bytes. */
    unsigned short random[3];
} Sampler;

static void plan_sample(Sampler *sampler, uint64_t allocated) {
    sampler->due = allocated + (uint64_t)(-log1p(-erand48(sampler->random)) * sampler->interval);
}

/* Compiled code allocates inline until the buffer ends, so that is made to end where the next sample is due. */
static bool takes_sample(Thread *t, Ref object) {
    static __thread Sampler sampler;
    const uint64_t allocated = gc_allocated_bytes(&t->buffer), before = allocated - object_size(object);
    const jint interval = __atomic_load_n(&sampling_interval, __ATOMIC_RELAXED);
    if (sampler.thread_id != t->id) memcpy(sampler.random, &t->hash_counter, sizeof sampler.random);
    if (sampler.thread_id != t->id || sampler.interval != interval) {
        sampler.thread_id = t->id;
        sampler.interval = interval;
        plan_sample(&sampler, before);
    }
    const bool is_due = allocated > sampler.due;
    if (is_due) plan_sample(&sampler, allocated);
    gc_buffer_shorten(&t->buffer, (sampler.due - allocated) / GC_GRANULE);
    return is_due;
}

/* Bytecode and JNI code can be instrumented, so an agent needs no event for what those allocate. */
static bool is_in_vm_native(const Thread *t) {
    if (!t->top_frame || t->top_frame->kind != FRAME_NATIVE) return false;
    const Method *method = ((const NativeFrame *)t->top_frame)->method;
    return method->kind == METHOD_NATIVE && binding_of(method)->vm_function;
}

static void send_allocation(Thread *t, AgentEvent event, Ref object) {
    const jclass mirror = handle_of(root_local(t, class_mirror(object_class(object))));
    const jlong size = (jlong)object_size(object);
    FOR_EACH_LISTENER(t, event, jvmtiEventVMObjectAlloc) callback(env, jni, thread, handle_of(object), mirror, size);
}

/* A new Class object has no class yet, so its sample goes to the next object. */
void agents_note_allocation(Thread *t, Ref object, bool is_clone) {
    static __thread bool is_sending;
    if (is_sending || !t->object || class_is_boot_class(object_class(object), SYMBOL("java/lang/Class"))) return;
    const bool is_sampled = agents_listen(t, EVENT_SAMPLED_OBJECT_ALLOC) && takes_sample(t, object);
    const bool is_by_vm = agents_want(EVENT_VM_OBJECT_ALLOC) && (is_clone || is_in_vm_native(t));
    if (!is_sampled && !is_by_vm) return;
    const RootScope scope = scope_open(t);
    root_local(t, object);
    is_sending = true;
    if (is_sampled) send_allocation(t, EVENT_SAMPLED_OBJECT_ALLOC, object);
    if (is_by_vm) send_allocation(t, EVENT_VM_OBJECT_ALLOC, object);
    is_sending = false;
    scope_close(t, scope);
    /* A collection may have made it old, which those who store into a new object do not expect. */
    if (object_class(object)->element_type == TYPE_REF || !class_is_array(object_class(object)))
        gc_mark_cards(ref_address(object), object_size(object) / sizeof(Ref));
}

void agents_note_exhaustion(Thread *t, const char *message) {
    static __thread bool is_sending;
    if (is_sending) return;
    const jint flags = JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR |
                       (strstr(message, "heap") ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP : 0) |
                       (strstr(message, "thread") ? JVMTI_RESOURCE_EXHAUSTED_THREADS : 0);
    is_sending = true;
    FOR_EACH_LISTENER(t, EVENT_RESOURCE_EXHAUSTED, jvmtiEventResourceExhausted)
    callback(env, jni, flags, NULL, message);
    is_sending = false;
}
