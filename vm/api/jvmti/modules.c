/* The functions that list modules and change them. The library makes the changes, as it keeps a graph of its own. */
#include "hierarchy.h"
#include "vm/api/jvmti/env.h"
#include "vm/core/classes/module.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"

#define MODULES "jdk/internal/module/Modules"
#define MODULE "Ljava/lang/Module;"

static jvmtiError check_module(jobject module) {
    JVMTI_NOT_NULL(module);
    return jvmti_instance(module, SYMBOL("java/lang/Module")) ? JVMTI_ERROR_NONE : JVMTI_ERROR_INVALID_MODULE;
}

static bool is_named(Ref module) { return FIELD(Ref, module, "java/lang/Module", "name"); }

typedef struct {
    RefVisitor visitor;
    Thread *thread;
    VEC(jobject) handles;
} ModuleList;

static void list_module(RefVisitor *visitor, Ref module) {
    ModuleList *list = (ModuleList *)visitor;
    if (module) VEC_PUSH(&list->handles, jvmti_local(list->thread, module));
}

JVMTI_FUNCTION(3, GetAllModules, jint *count, jobject **modules) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(count && modules);
    ModuleList list = {{list_module}, .thread = t};
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        if (!loader->is_keeper) module_visit_objects(loader, &list.visitor);
    *count = (jint)list.handles.count;
    *modules = JVMTI_HAND_OVER(list.handles);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(40, GetNamedModule, jobject loader_handle, const char *package_name, jobject *module) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(package_name && module);
    const Ref object = jvmti_ref(loader_handle);
    JVMTI_REQUIRE(!object || jvmti_instance(loader_handle, SYMBOL("java/lang/ClassLoader")), ILLEGAL_ARGUMENT);
    const Loader *loader = loader_if_known(object);
    *module = NULL;
    if (!loader || strlen(package_name) > SYMBOL_MAX_LENGTH) return JVMTI_ERROR_NONE;
    LOCAL_SYMBOLS(held);
    const Symbol *package = symbol_of_for(&held, package_name);
    if (module_name_of(loader, package)) *module = jvmti_local(t, module_object_of(loader, package));
    return JVMTI_ERROR_NONE;
}

static jvmtiError change_module(Thread *t, Method *change, const Value *args) {
    if (change && (!is_named(args[0].ref) || call_direct(t, change, args, NULL))) return JVMTI_ERROR_NONE;
    return exception_is(t, EXC_ILLEGAL_ARGUMENT) ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_INTERNAL;
}

static Value argument(Thread *t, jobject handle) { return (Value){.ref = root_local(t, jvmti_ref(handle))}; }

JVMTI_FUNCTION(94, AddModuleReads, jobject module, jobject other) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(other);
    JVMTI_TRY(check_module(module) ?: check_module(other));
    const Value args[] = {argument(t, module), argument(t, other)};
    return change_module(t, KNOWN_METHOD(t, MODULES, "addReads", "(" MODULE MODULE ")V"), args);
}

static jvmtiError share_package(jvmtiEnv *env, const char *how, jobject module, const char *package, jobject other) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(package && other);
    JVMTI_TRY(check_module(module) ?: check_module(other));
    Value args[] = {argument(t, module), {0}, argument(t, other)};
    JVMTI_REQUIRE(args[1].ref = string_new(t, package), OUT_OF_MEMORY);
    return change_module(t, known_method(t, MODULES, how, "(" MODULE "Ljava/lang/String;" MODULE ")V"), args);
}

JVMTI_FUNCTION(95, AddModuleExports, jobject module, const char *package, jobject other) {
    return share_package(env, "addExports", module, package, other);
}

JVMTI_FUNCTION(96, AddModuleOpens, jobject module, const char *package, jobject other) {
    return share_package(env, "addOpens", module, package, other);
}

JVMTI_FUNCTION(97, AddModuleUses, jobject module, jclass service) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(service);
    JVMTI_TRY(check_module(module));
    JVMTI_REQUIRE(jvmti_class(service), INVALID_CLASS);
    const Value args[] = {argument(t, module), argument(t, service)};
    return change_module(t, KNOWN_METHOD(t, MODULES, "addUses", "(" MODULE "Ljava/lang/Class;)V"), args);
}

JVMTI_FUNCTION(98, AddModuleProvides, jobject module, jclass service, jclass provider) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(service && provider);
    JVMTI_TRY(check_module(module));
    JVMTI_REQUIRE(jvmti_class(service) && jvmti_class(provider), INVALID_CLASS);
    const Value args[] = {argument(t, module), argument(t, service), argument(t, provider)};
    return change_module(t, KNOWN_METHOD(t, MODULES, "addProvides", "(" MODULE "Ljava/lang/Class;Ljava/lang/Class;)V"),
                         args);
}

JVMTI_FUNCTION(99, IsModifiableModule, jobject module, jboolean *is_modifiable) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(is_modifiable);
    JVMTI_TRY(check_module(module));
    *is_modifiable = JNI_TRUE;
    return JVMTI_ERROR_NONE;
}
