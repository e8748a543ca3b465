#include "vm/jdk/natives/main_method.h"
#include "hierarchy.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/known.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"

#define HELPER_STATIC(type, name) KNOWN_STATIC(type, "sun/launcher/LauncherHelper", name)

/* The method's descriptor is all that is needed: a class has one method of a name and descriptor, static or not. */
static bool takes_arguments(void) {
    enum { TYPE_WITHOUT_ARGUMENTS = 1 };
    switch (vm_release->main_report) {
    case MAIN_IN_TYPE_FIELD: return !(HELPER_STATIC(int32_t, "mainType") & TYPE_WITHOUT_ARGUMENTS);
    case MAIN_IN_FLAGS: return !HELPER_STATIC(bool, "noArgMain");
    default: return true;
    }
}

bool main_method_call(Thread *t, Class *cls, Ref arguments) {
    if (!class_initialize(t, cls)) return false;
    Method *main =
        class_find_method(cls, SYMBOL("main"), takes_arguments() ? SYMBOL("([Ljava/lang/String;)V") : SYMBOL("()V"));
    if (!main) return throw_new(t, EXC_NO_SUCH_METHOD, "main");
    if (main->access & ACC_STATIC) return call_direct(t, main, ARGS({.ref = arguments}), NULL);
    const Ref instance = call_new(t, class_declared_method(cls, SYMBOL("<init>"), SYMBOL("()V")), NULL);
    return instance && call_virtual(t, main, ARGS({.ref = instance}, {.ref = arguments}), NULL);
}
