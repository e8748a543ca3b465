#include "vm/core/objects/results.h"
#include "base/text.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/copy.h"
#include "vm/core/threads/call.h"
#include "vm/options/release.h"
#include <langinfo.h>

Ref instance_new(Thread *t, Class *cls) { return cls && class_initialize(t, cls) ? object_new(t, cls) : 0; }

Ref array_prefix(Thread *t, Ref array, int32_t length) {
    if (length == array_length(array)) return array;
    const Ref prefix = array_new(t, object_class(array), length);
    return prefix && array_copy(t, array, 0, prefix, 0, length) ? prefix : 0;
}

Ref class_array_new(Thread *t, int32_t length) { return array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Class;"), length); }

Ref string_array_new(Thread *t, int32_t length) { return array_new(t, KNOWN_CLASS(t, "[Ljava/lang/String;"), length); }

Ref string_from_platform(Thread *t, const char *text) {
    if (text_is_ascii(text)) return string_new(t, text);
    const Ref bytes = array_from_bytes(t, text, strlen(text));
    const Ref encoding = bytes ? string_new(t, nl_langinfo(CODESET)) : 0;
    if (!encoding) return 0;
    return call_new(t, KNOWN_METHOD(t, "java/lang/String", "<init>", "([BLjava/lang/String;)V"),
                    ARGS({.ref = bytes}, {.ref = encoding}));
}

Ref direct_buffer_new(Thread *t, const void *address, int64_t size) {
    return call_new(t, KNOWN_METHOD(t, "java/nio/DirectByteBuffer", "<init>", vm_release->buffer_constructor),
                    ARGS({.j = (intptr_t)address}, {.j = size}));
}

Ref class_name_string(Thread *t, const Class *cls) {
    enum { HIDDEN_SUFFIX_ROOM = 32 };
    Ref *cached = &FIELD(Ref, class_mirror(cls), "java/lang/Class", "name");
    if (*cached) return *cached;
    const size_t size = GET(cls->name)->length + HIDDEN_SUFFIX_ROOM;
    char *text = memory_allocate(size);
    gc_buffer_switch(&t->buffer);
    Ref name = string_new(t, class_java_name(cls, text, size));
    gc_buffer_switch(&t->buffer);
    free(text);
    if (name) name = string_intern(t, name);
    if (name) ref_store(cached, name);
    return name;
}

bool throw_wrapped(Thread *t, const char *class_name) {
    const RootScope scope = scope_open(t);
    const Ref cause = exception_take(t);
    const Ref wrapper =
        call_new(t, known_method(t, class_name, "<init>", "(Ljava/lang/Throwable;)V"), ARGS({.ref = cause}));
    if (wrapper) t->exception = wrapper;
    scope_close(t, scope);
    return false;
}
