/* Choosing the method that a call site or a signature-polymorphic call runs. */
#include "vm/classes/loader.h"
#include "vm/invoke/invoke.h"
#include "vm/invoke/site.h"
#include "vm/invoke/var_handle.h"
#include "vm/runtime/exception.h"

#define BOOTSTRAP_HEAD "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING_TYPE
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define CALL_SITE "Ljava/lang/invoke/CallSite;"

typedef struct {
    const char *owner, *name, *descriptor;
    Method *(*spin)(const Site *site);
    bool sites_share; /* Whether instructions with one constant may call one method. */
} KnownBootstrap;

static const KnownBootstrap known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     BOOTSTRAP_HEAD METHOD_TYPE METHOD_TYPE "Ljava/lang/invoke/MethodHandle;" METHOD_TYPE ")" CALL_SITE, lambda_spin,
     false},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     lambda_spin_with_flags, false},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     BOOTSTRAP_HEAD METHOD_TYPE STRING_TYPE "[" OBJECT_TYPE ")" CALL_SITE, concat_spin_with_recipe, true},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", BOOTSTRAP_HEAD METHOD_TYPE ")" CALL_SITE, concat_spin, true},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     BOOTSTRAP_HEAD "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" STRING_TYPE
                    "[Ljava/lang/invoke/MethodHandle;)" OBJECT_TYPE,
     record_spin, true},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     switch_spin_on_types, true},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     switch_spin_on_enum, true},
};

static const KnownBootstrap *recognize(const Site *site) {
    const Class *host = site->host;
    const PoolEntry *handle = pool_entry(host, site->bootstrap.handle_index);
    if (pool_tag(host, handle->second) != POOL_METHOD) return NULL;
    for (const KnownBootstrap *known = known_bootstraps; known < known_bootstraps + COUNT_OF(known_bootstraps); known++)
        if (handle_names_static(host, site->bootstrap.handle_index, known->owner, known->name) &&
            strcmp(known->descriptor, pool_member_descriptor(host, handle->second)->text) == 0)
            return known;
    return NULL;
}

static Method *new_linker(Class *owner, MethodKind kind, uint16_t access, const Symbol *name,
                          const Symbol *descriptor) {
    Method *linker = loader_allocate(class_keeper(owner), sizeof *linker);
    *linker = (Method){
        .entry = ENTRY_RUNTIME, .slot = METHOD_NO_SLOT, .access = ACC_PRIVATE | ACC_FINAL | access, .kind = kind};
    SET(linker->owner, owner);
    SET(linker->name, name);
    SET(linker->descriptor, symbol_keep(class_symbols(owner), descriptor));
    SET(linker->state, loader_allocate_state(class_keeper(owner), sizeof(MethodState)));
    descriptor_shape_method(linker);
    return linker;
}

static Method *find_shared(const Site *site) {
    for (int i = 0; i < site->host->call_site_count; i++) {
        Method *linked = GET(GET(site->host->call_sites)[i]);
        if (linked && !method_is_linker(linked) && linked->pool_index == site->index) return linked;
    }
    return NULL;
}

static Method *link_in_c(const Site *site, const KnownBootstrap *known) {
    Method *method = known->sites_share ? find_shared(site) : NULL;
    if (method) return method;
    method = known->spin(site);
    if (method) method->pool_index = site->index;
    return method;
}

Method *invoke_link_call_site(Thread *t, Class *from, uint16_t pool_index) {
    const Site site = site_at(t, from, pool_index);
    const KnownBootstrap *known = recognize(&site);
    if (known) {
        Method *method = link_in_c(&site, known);
        if (method || !t) return method;
        if (t->exception && !exception_is(t, EXC_LINKAGE)) return NULL;
        t->exception = 0; /* The linker meets the same error, and remembers it. */
    }
    Method *linker = new_linker(from, METHOD_CALL_SITE, ACC_STATIC, site.name, site.descriptor);
    linker->pool_index = pool_index;
    return linker;
}

MethodKind invoke_polymorphic_kind(const Method *declared) {
    const uint16_t required = ACC_NATIVE | ACC_VARARGS;
    if ((declared->access & required) != required) return declared->kind;
    const Symbol *owner = GET(GET(declared->owner)->name), *name = GET(declared->name);
    if (owner == SYMBOL("java/lang/invoke/VarHandle")) return METHOD_POLYMORPHIC;
    if (owner != SYMBOL("java/lang/invoke/MethodHandle")) return declared->kind;
    if (name == SYMBOL("invokeBasic")) return METHOD_INVOKE_BASIC;
    if (name == SYMBOL("linkToStatic")) return METHOD_LINK_TO_STATIC;
    if (name == SYMBOL("linkToSpecial")) return METHOD_LINK_TO_SPECIAL;
    if (name == SYMBOL("linkToVirtual")) return METHOD_LINK_TO_VIRTUAL;
    if (name == SYMBOL("linkToInterface")) return METHOD_LINK_TO_INTERFACE;
    if (name == SYMBOL("linkToNative")) return METHOD_LINK_TO_NATIVE;
    return METHOD_POLYMORPHIC;
}

Method *invoke_link_polymorphic(Class *from, const Method *declared, const Symbol *descriptor) {
    Class *declaring = GET(declared->owner);
    Method *linker = new_linker(from, invoke_polymorphic_kind(declared), declared->access & ACC_STATIC,
                                GET(declared->name), descriptor);
    const bool is_access = GET(declaring->name) == SYMBOL("java/lang/invoke/VarHandle");
    return is_access && !(from->flags & CLASS_VM_MADE) ? var_handle_shortcut(declaring, linker) : linker;
}
