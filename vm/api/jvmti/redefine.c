/* Redefining and retransforming classes. All the versions of a request are prepared first, which may fail and changes
 * nothing, and then installed in one stop. */
#include "vm/core/classes/redefine.h"
#include "vm/api/jvmti/breakpoints.h"
#include "vm/api/jvmti/env.h"
#include "vm/api/jvmti/transform.h"
#include "vm/classfile/class_file.h"
#include "vm/code/code_map.h"
#include "vm/core/classes/version.h"
#include "vm/core/objects/roots.h"
#include "vm/jdk/substitutions/substitutions.h"

JVMTI_CAPABILITY(can_redefine_classes, ALWAYS);
JVMTI_CAPABILITY(can_redefine_any_class, ALWAYS);
JVMTI_CAPABILITY(can_retransform_classes, ALWAYS);
JVMTI_CAPABILITY(can_retransform_any_class, ALWAYS);

/* A retransformation starts from what the one before has left, so requests for one class take turns. A transformer may
 * make a request itself, even for the class that it is working on. */
typedef struct Request {
    const Thread *thread;
    ClassVec classes;
    struct Request *next;
} Request;
static Request *under_way;
static MUTEX(RANK_INNERMOST) requests_lock;
static pthread_cond_t request_ended = PTHREAD_COND_INITIALIZER;

static bool must_wait(const Request *own) {
    for (const Request *other = under_way; other; other = other->next)
        for (size_t i = 0; other->thread != own->thread && i < other->classes.count; i++)
            for (size_t j = 0; j < own->classes.count; j++)
                if (other->classes.items[i] == own->classes.items[j]) return true;
    return false;
}

static void take_turn(Thread *t, Request *own) {
    thread_block(t);
    mutex_lock(&requests_lock);
    while (must_wait(own)) mutex_wait(&requests_lock, &request_ended);
    own->next = under_way;
    under_way = own;
    mutex_unlock(&requests_lock);
    thread_unblock(t);
}

static void end_turn(const Request *own) {
    mutex_lock(&requests_lock);
    Request **link = &under_way;
    while (*link != own) link = &(*link)->next;
    *link = own->next;
    mutex_unlock(&requests_lock);
    pthread_cond_broadcast(&request_ended);
}

#define AS_ERROR(name) [VERSION_##name] = JVMTI_ERROR_##name,
static const jvmtiError error_of[] = {[VERSION_FITS] = JVMTI_ERROR_NONE, VERSION_FAULTS(AS_ERROR)};

/* A NULL definition asks for a retransformation. */
static jvmtiError prepare(Thread *t, Class *cls, const jvmtiClassDefinition *definition, Transformation *transformation,
                          Class **version) {
    ByteVec initial = {0};
    if (!definition && !transformation_original(cls, &initial)) class_file_of(cls, &initial);
    const Bytes input = definition ? (Bytes){definition->class_bytes, (size_t)definition->class_byte_count}
                                   : (Bytes){initial.items, initial.count};
    const VersionFault fault = transform_again(t, cls, !definition, input, transformation)
                                   ? version_prepare(t, cls, transformation->bytes, version)
                                   : VERSION_OUT_OF_MEMORY;
    free(initial.items);
    return error_of[fault];
}

static bool is_valid_stored_code(uint32_t entry) {
    const CodeRange *code = code_map_find(entry);
    return code && !code_tables(code)->is_invalid;
}

static void install(Thread *t, const ClassVec *classes, Class *const *versions) {
    world_stop(t);
    for (size_t i = 0; i < classes->count; i++) breakpoints_clear_class(classes->items[i]);
    redefine_classes(versions, classes->count, is_valid_stored_code);
    for (size_t i = 0; i < classes->count; i++) substitutions_review(classes->items[i]);
    world_resume(t);
}

static jvmtiError serve(Thread *t, Request *request, const jvmtiClassDefinition *definitions) {
    const size_t count = request->classes.count;
    Transformation *transformations = memory_allocate(count * sizeof *transformations);
    Class **versions = memory_allocate(count * sizeof *versions);
    jvmtiError error = JVMTI_ERROR_NONE;
    take_turn(t, request);
    for (size_t i = 0; !error && i < count; i++)
        error = prepare(t, request->classes.items[i], definitions ? &definitions[i] : NULL, &transformations[i],
                        &versions[i]);
    if (!error) install(t, &request->classes, versions);
    for (size_t i = 0; i < count; i++) {
        if (!error) transformation_commit(request->classes.items[i], &transformations[i]);
        transformation_free(&transformations[i]);
    }
    end_turn(request);
    free(versions);
    free(transformations);
    return error;
}

static jvmtiError add_class(Thread *t, Request *request, jclass handle) {
    Class *cls = jvmti_class(handle);
    JVMTI_REQUIRE(cls, INVALID_CLASS);
    JVMTI_REQUIRE(class_is_modifiable(cls), UNMODIFIABLE_CLASS);
    root_local(t, class_mirror(cls));
    VEC_PUSH(&request->classes, cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError check_bytes(const jvmtiClassDefinition *definition) {
    JVMTI_NOT_NULL(definition->class_bytes);
    JVMTI_REQUIRE(definition->class_byte_count > 0, INVALID_CLASS_FORMAT);
    return JVMTI_ERROR_NONE;
}

/* One of the two lists is NULL. */
static jvmtiError redefine(Thread *t, jint count, const jvmtiClassDefinition *definitions, const jclass *classes) {
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(definitions || classes, NULL_POINTER);
    Request request = {.thread = t};
    jvmtiError error = JVMTI_ERROR_NONE;
    for (jint i = 0; !error && i < count; i++)
        error = classes ? add_class(t, &request, classes[i])
                        : add_class(t, &request, definitions[i].klass) ?: check_bytes(&definitions[i]);
    if (!error && count) error = serve(t, &request, definitions);
    free(request.classes.items);
    return error;
}

JVMTI_FUNCTION(87, RedefineClasses, jint count, const jvmtiClassDefinition *definitions) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_redefine_classes);
    return redefine(t, count, definitions, NULL);
}

JVMTI_FUNCTION(152, RetransformClasses, jint count, const jclass *classes) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_retransform_classes);
    return redefine(t, count, NULL, classes);
}

JVMTI_FUNCTION(45, IsModifiableClass, jclass handle, jboolean *is_modifiable) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    const Class *cls = jvmti_class(handle);
    JVMTI_REQUIRE(cls, INVALID_CLASS);
    JVMTI_NOT_NULL(is_modifiable);
    *is_modifiable = class_is_modifiable(cls);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(91, IsMethodObsolete, jmethodID id, jboolean *is_obsolete) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    const Method *method = jvmti_method(id);
    JVMTI_REQUIRE(method, INVALID_METHODID);
    JVMTI_NOT_NULL(is_obsolete);
    *is_obsolete = method_is_obsolete(method);
    return JVMTI_ERROR_NONE;
}
