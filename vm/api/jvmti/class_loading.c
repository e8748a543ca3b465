#include "vm/api/jvmti/class_loading.h"
#include "hierarchy.h"
#include "jar.h"
#include "options.h"
#include "vm/api/jvmti/env.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"

void post_class_event(Thread *t, AgentEvent event, Class *cls) {
    const RootScope scope = scope_open(t);
    const jclass mirror = handle_of(root_local(t, class_mirror(cls)));
    FOR_EACH_LISTENER(t, event, jvmtiEventClassLoad) callback(env, jni, thread, mirror);
    scope_close(t, scope);
}

/* Takes `found` over. */
static jvmtiError give_classes(Thread *t, ClassVec found, jint *count, jclass **classes) {
    *count = (jint)found.count;
    *classes = jvmti_allocate(found.count * sizeof(jclass));
    for (size_t i = 0; i < found.count; i++) (*classes)[i] = jvmti_local(t, class_mirror(found.items[i]));
    free(found.items);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(78, GetLoadedClasses, jint *count, jclass **classes) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(count && classes);
    NO_COLLECTION();
    ClassVec found = {0};
    for (const Loader *loader = loader_boot(); loader; loader = __atomic_load_n(&loader->next, __ATOMIC_ACQUIRE)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next(&iter));)
            if (!class_is_primitive(cls)) VEC_PUSH(&found, cls);
    }
    return give_classes(t, found, count, classes);
}

typedef struct {
    ClassVec list;
    HashTable *members;
} ClassSet;

static void add_with_arrays(ClassSet *set, Class *cls) {
    for (; cls && !class_is_frozen(cls) && !hash_first(set->members, space_offset(cls)); cls = GET(cls->array_class)) {
        hash_insert(&set->members, space_offset(cls), space_offset(cls));
        VEC_PUSH(&set->list, cls);
    }
}

/* A link that a snapshot or the compiler has made is in no loader's table, but the class was initiated all the same. */
static void add_initiated(ClassSet *set, const Loader *loader) {
    ClassTableIter recorded = class_table_iter(loader);
    for (Class *cls; (cls = class_table_next(&recorded));) add_with_arrays(set, cls);
    ClassSegmentIter defined = class_segment_iter(loader);
    for (const Class *cls; loader != loader_boot() && (cls = class_segment_next(&defined));) {
        for (uint16_t i = 1; i < cls->pool_count && !(cls->flags & CLASS_VM_MADE); i++) {
            Class *linked = pool_tag(cls, i) == POOL_CLASS ? pool_linked_class(cls, i) : NULL;
            while (linked && class_is_array(linked)) linked = GET(linked->component);
            if (linked && !class_is_primitive(linked) && !(linked->flags & CLASS_HIDDEN)) add_with_arrays(set, linked);
        }
    }
}

JVMTI_FUNCTION(79, GetClassLoaderClasses, jobject loader_handle, jint *count, jclass **classes) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(count && classes);
    const Ref object = jvmti_ref(loader_handle);
    JVMTI_REQUIRE(!object || jvmti_instance(loader_handle, SYMBOL("java/lang/ClassLoader")), INVALID_OBJECT);
    NO_COLLECTION();
    ClassSet set = {0};
    const Loader *loader = loader_if_known(object);
    if (loader) add_initiated(&set, loader);
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++)
        add_with_arrays(&set, class_primitive_array(primitive_infos[i].type));
    free(set.members);
    return give_classes(t, set.list, count, classes);
}

static jvmtiError append_to_property(const char *key, const char *segment) {
    const char *path = options_property(key);
    options_change_property(key, path && *path ? memory_format("%s:%s", path, segment) : memory_format("%s", segment));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(149, AddToBootstrapClassLoaderSearch, const char *segment) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(segment);
    if (agents_phase == PHASE_ONLOAD) return append_to_property("jdk.boot.class.path.append", segment);
    JVMTI_REQUIRE(boot_path_append_jar(segment), ILLEGAL_ARGUMENT);
    return JVMTI_ERROR_NONE;
}

static jvmtiError append_to_system_loader(Thread *t, const char *segment) {
    Value loader;
    if (!call_direct(t, KNOWN_METHOD(t, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"),
                     NULL, &loader))
        return JVMTI_ERROR_INTERNAL;
    Method *append = class_find_method(object_class(loader.ref), SYMBOL("appendToClassPathForInstrumentation"),
                                       SYMBOL("(Ljava/lang/String;)V"));
    JVMTI_REQUIRE(append && !(append->access & ACC_STATIC), CLASS_LOADER_UNSUPPORTED);
    const Ref path = string_new(t, segment);
    JVMTI_REQUIRE(path && call_virtual(t, append, ARGS(loader, {.ref = path}), NULL), INTERNAL);
    return JVMTI_ERROR_NONE;
}

static bool is_jar(const char *path) {
    JarIndex *jar = jar_index_open(path, ".class");
    if (jar) jar_index_close(jar);
    return jar;
}

JVMTI_FUNCTION(151, AddToSystemClassLoaderSearch, const char *segment) {
    JVMTI_ENTER(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(segment);
    if (agents_phase == PHASE_ONLOAD) return append_to_property("java.class.path", segment);
    JVMTI_REQUIRE(is_jar(segment), ILLEGAL_ARGUMENT);
    return append_to_system_loader(t, segment);
}
