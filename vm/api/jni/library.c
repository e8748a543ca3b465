#include "vm/api/jni/library.h"
#include "base/utf8.h"
#include "loader.h"
#include "options.h"
#include "vm/api/jni/ambient_libraries.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/names.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"
#include <dlfcn.h>
#include <fenv.h>
#include <stdio.h>

typedef struct AgentLibrary {
    void *handle;
    struct AgentLibrary *next;
} AgentLibrary;

static void *libjava;
static AgentLibrary *agent_libraries; /* Oldest first. */

/* A library that is linked with -ffast-math has subnormals flushed to zero as it loads, and one with -mpc32 has the
 * x87 round early. */
void *library_open(const char *path) {
    ambient_libraries_open_for(path);
    fenv_t before;
    fegetenv(&before);
    void *library = dlopen(path, RTLD_LAZY);
    fesetenv(&before);
    return library;
}

void library_add_agent(void *library) {
    AgentLibrary *added = memory_allocate(sizeof *added), **end = &agent_libraries;
    added->handle = library;
    while (!__sync_bool_compare_and_swap(end, NULL, added)) end = &(*end)->next;
}

bool library_load_java(Error *error) {
    char *path = memory_format("%s/lib/libjava.so", vm_options.java_home);
    libjava = dlopen(path, RTLD_LAZY);
    free(path);
    return libjava || error_set(error, ERR_SYSTEM, "cannot load the JDK's native library: %s", dlerror());
}

/* A method's names by the JNI specification: without its parameters, then with them. */
typedef struct {
    const Method *method;
    char *short_name, *long_name;
} JniNames;

enum { LONGEST_ESCAPE = sizeof "_0ffff" - 1 };

/* Appends the text from `from` up to `end`, escaped, and returns the new end of `out`. */
static char *mangle(char *out, const char *from, const char *end) {
    while (from < end) {
        const uint16_t unit = utf8_next_unit(&from);
        const uint16_t lower = unit | ('a' - 'A');
        if ((lower >= 'a' && lower <= 'z') || (unit >= '0' && unit <= '9'))
            *out++ = (char)unit;
        else if (unit == '/')
            *out++ = '_';
        else if (unit == '_' || unit == ';' || unit == '[')
            out = stpcpy(out, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        else
            out += snprintf(out, LONGEST_ESCAPE + 1, "_0%04x", unit);
    }
    return out;
}

static JniNames jni_names(const Method *method) {
    const Symbol *owner = GET(GET(method->owner)->name), *name = GET(method->name);
    const Symbol *descriptor = GET(method->descriptor);
    char *text = memory_allocate(sizeof "Java____" +
                                 (size_t)LONGEST_ESCAPE * (owner->length + name->length + descriptor->length));
    char *end = mangle(stpcpy(text, "Java_"), owner->text, owner->text + owner->length);
    end = mangle(stpcpy(end, "_"), name->text, name->text + name->length);
    char *short_name = memory_format("%s", text);
    mangle(stpcpy(end, "__"), descriptor->text + 1, descriptor_return_type(descriptor) - 1);
    return (JniNames){method, short_name, text};
}

#define FIND_NATIVE(t, parameters) \
    KNOWN_METHOD(t, "java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;" parameters "Ljava/lang/String;)J")

static bool find_native(Thread *t, Value loader, const Method *method, Value symbol, Value *address) {
    if (!vm_release->find_native_takes_method) return call_direct(t, FIND_NATIVE(t, ""), ARGS(loader, symbol), address);
    const Ref name = string_of_symbol(t, GET(method->name));
    return name && call_direct(t, FIND_NATIVE(t, "Ljava/lang/Class;Ljava/lang/String;"),
                               ARGS(loader, {.ref = class_mirror(GET(method->owner))}, symbol, {.ref = name}), address);
}

/* Leaves `*code` alone if it is set already, or the loader's libraries lack the symbol. */
static bool ask_loader(Thread *t, const Loader *loader, const Method *method, const char *symbol, void **code) {
    if (*code) return true;
    const Value name = {.ref = string_new(t, symbol)};
    Value address;
    if (!name.ref || !find_native(t, (Value){.ref = loader->object}, method, name, &address)) return false;
    *code = (void *)address.j;
    return true;
}

static void *find_in(void *library, JniNames names) {
    return dlsym(library, names.short_name) ?: dlsym(library, names.long_name);
}

static void *find_in_agents(JniNames names) {
    void *code = NULL;
    for (const AgentLibrary *agent = agent_libraries; agent && !code; agent = agent->next)
        code = find_in(agent->handle, names);
    return code;
}

static bool search_loader(Thread *t, const Loader *loader, JniNames names, void **code) {
    if (loader == loader_boot()) *code = find_in(libjava, names);
    return ask_loader(t, loader, names.method, names.short_name, code) &&
           ask_loader(t, loader, names.method, names.long_name, code);
}

static void print_loader(FILE *out, const Loader *loader) {
    if (loader->object)
        fprintf(out, "%s@%x", CLASS_JAVA_NAME(object_class(loader->object)), object_identity_hash(loader->object));
    else
        fputs("the boot loader", out);
}

static void print_search(Thread *t, FILE *out, const Loader *searched, JniNames names) {
    fprintf(out, "neither %s nor %s is in a library loaded by ", names.short_name, names.long_name);
    print_loader(out, searched);
    for (const Loader *other = loader_boot(); other; other = other->next) {
        void *code = NULL;
        if (other == searched || other->is_keeper || (other != loader_boot() && !other->object)) continue;
        root_local(t, other->object);
        if (!search_loader(t, other, names, &code)) t->exception = 0;
        Dl_info library;
        if (!code || !dladdr(code, &library)) continue;
        fprintf(out, "; %s has it, but belongs to ", library.dli_fname);
        print_loader(out, other);
    }
}

static void throw_unsatisfied(Thread *t, const Method *method, JniNames names) {
    char *detail;
    size_t length;
    FILE *out = open_memstream(&detail, &length);
    if (!out) fatal("out of native memory");
    print_search(t, out, GET(GET(method->owner)->loader), names);
    fclose(out);
    throw_new(t, EXC_UNSATISFIED_LINK, "%s", detail);
    free(detail);
    const Ref explanation = exception_take(t);
    throw_new(t, EXC_UNSATISFIED_LINK, "'%s'", METHOD_JAVA_NAME(method));
    const Ref error = exception_take(t);
    Method *add = KNOWN_METHOD(t, "java/lang/Throwable", "addSuppressed", "(Ljava/lang/Throwable;)V");
    call_direct(t, add, ARGS({.ref = error}, {.ref = explanation}), NULL);
    t->exception = error;
}

static void release_names(JniNames names) {
    free(names.short_name);
    free(names.long_name);
}

/* Under the names of `method`, or else of the wrapper that an agent has put in its place. */
static bool search_everywhere(Thread *t, const Method *method, void **code) {
    const JniNames names = jni_names(method);
    const bool searched = search_loader(t, GET(GET(method->owner)->loader), names, code);
    if (searched && !*code) *code = find_in_agents(names);
    release_names(names);
    const Method *wrapper = searched && !*code ? vm_hooks.agents.wrapper_of(method) : NULL;
    return wrapper ? search_everywhere(t, wrapper, code) : searched;
}

void *library_find_native(Thread *t, const Method *method) {
    void *code = NULL;
    if (!search_everywhere(t, method, &code) || code) return code;
    const JniNames names = jni_names(method);
    throw_unsatisfied(t, method, names);
    release_names(names);
    return NULL;
}
