/* Thaw has no Flight Recorder, and says so to whoever asks or tries to record. But libraries describe their events
 * without asking, and the library keeps those descriptions only if these natives answer. No event class is
 * instrumented, so Event's own methods run, which do nothing. */
#include "vm/jdk/management/flight_recorder.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/frame.h"
#include <stdio.h>
#include <unistd.h>

#define JVM "jdk/jfr/internal/JVM"
#define OBJECT "Ljava/lang/Object;"

/* Weak and synchronized maps, from a class or a type's name. */
static Ref *type_ids, *configurations;

static bool make_map(Thread *t, Ref **root) {
    const Ref weak = call_new(t, KNOWN_METHOD(t, "java/util/WeakHashMap", "<init>", "()V"), NULL);
    Value map;
    if (!weak ||
        !call_direct(t, KNOWN_METHOD(t, "java/util/Collections", "synchronizedMap", "(Ljava/util/Map;)Ljava/util/Map;"),
                     ARGS({.ref = weak}), &map))
        return false;
    *root = root_global(map.ref);
    return true;
}

NATIVE(register_natives, JVM ".registerNatives") { return make_map(t, &type_ids) && make_map(t, &configurations); }

/* False, zero or nothing: there is no recorder to ask, to set up, or to log for. */
NATIVE_ALIAS(native_nothing, JVM ".isAvailable");
NATIVE_ALIAS(native_nothing, JVM ".isRecording");
NATIVE_ALIAS(native_nothing, JVM ".isInstrumented");
NATIVE_ALIAS(native_nothing, JVM ".isExcluded");
NATIVE_ALIAS(native_nothing, JVM ".subscribeLogLevel");
NATIVE_ALIAS(native_nothing, JVM ".log");
NATIVE_ALIAS(native_nothing, JVM ".logEvent");
NATIVE_ALIAS(native_nothing, JVM ".setFileNotification");
NATIVE_ALIAS(native_nothing, JVM ".setMemorySize");
NATIVE_ALIAS(native_nothing, JVM ".setGlobalBufferSize");
NATIVE_ALIAS(native_nothing, JVM ".setGlobalBufferCount");
NATIVE_ALIAS(native_nothing, JVM ".setThreadBufferSize");
NATIVE_ALIAS(native_nothing, JVM ".setSampleThreads");
NATIVE_ALIAS(native_nothing, JVM ".setStackDepth");
NATIVE_ALIAS(native_nothing, JVM ".setDumpPath");
NATIVE_ALIAS(native_nothing, JVM ".setEnabled");
NATIVE_ALIAS(native_nothing, JVM ".setStackTraceEnabled");
NATIVE_ALIAS(native_nothing, JVM ".setThreshold");

NATIVE(create_recorder, JVM ".createJFR") {
    return throw_new(t, "java/lang/IllegalStateException", "Flight Recorder is not supported on this VM");
}

NATIVE(process_id, JVM ".getPid") {
    char text[16];
    snprintf(text, sizeof text, "%d", getpid());
    return return_object(result, string_new(t, text));
}

bool flight_recorder_empty_list(Thread *t, __attribute__((unused)) const Value *args, Value *result) {
    return call_direct(t, KNOWN_METHOD(t, "java/util/Collections", "emptyList", "()Ljava/util/List;"), NULL, result);
}

void flight_recorder_open_event(Class *draft) {
    if (strcmp(class_name(draft), "jdk/jfr/Event") != 0) return;
    for (uint16_t i = 0; i < draft->method_count; i++) GET(draft->methods)[i].access &= ~ACC_FINAL;
}

/* These natives are static in some releases and not in others. */
static const Value *declared_arguments(const Thread *t, const Value *args) {
    StackIter self = stack_iter(t);
    return args + (stack_next(&self) && !(self.method->access & ACC_STATIC));
}

NATIVE(type_id, JVM ".getTypeId") {
    static int64_t last_id = 1 << 16; /* Those of the library's own list of types are lower. */
    const Value fresh = {.j = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED)};
    Ref box;
    Value earlier;
    if (!box_value(t, TYPE_LONG, fresh, &box) ||
        !call_virtual(t, KNOWN_METHOD(t, "java/util/Map", "putIfAbsent", "(" OBJECT OBJECT ")" OBJECT),
                      ARGS({.ref = *type_ids}, declared_arguments(t, args)[0], {.ref = box}), &earlier))
        return false;
    unbox_value(earlier.ref ? earlier.ref : box, result);
    return true;
}

NATIVE(set_configuration, JVM ".setConfiguration") {
    args = declared_arguments(t, args);
    result->i = true;
    return call_virtual(t, KNOWN_METHOD(t, "java/util/Map", "put", "(" OBJECT OBJECT ")" OBJECT),
                        ARGS({.ref = *configurations}, args[0], args[1]), NULL);
}
NATIVE_ALIAS(set_configuration, JVM ".setHandler");

static bool find_configuration(Thread *t, Value event_class, Value *result) {
    return call_virtual(t, KNOWN_METHOD(t, "java/util/Map", "get", "(" OBJECT ")" OBJECT),
                        ARGS({.ref = *configurations}, event_class), result);
}

/* Whether the library asks because it is registering the class, rather than because a program wants its type. */
static bool is_registering(const Thread *t) {
    for (StackIter iter = stack_iter(t); stack_next(&iter);) {
        if (GET(GET(iter.method->owner)->name) != SYMBOL("jdk/jfr/internal/MetadataRepository")) continue;
        const Symbol *const name = GET(iter.method->name);
        if (name != SYMBOL("getHandler") && name != SYMBOL("getConfiguration")) return name == SYMBOL("register");
    }
    return false;
}

/* HotSpot adds this to the initializer of each event class. */
static bool register_unless_declined(Thread *t, Value event_class) {
    const Class *const registered = KNOWN_CLASS(t, "jdk/jfr/Registered");
    Value annotation, is_wanted = {.i = true};
    if (!registered ||
        !call_virtual(
            t,
            KNOWN_METHOD(t, "java/lang/Class", "getAnnotation", "(Ljava/lang/Class;)Ljava/lang/annotation/Annotation;"),
            ARGS(event_class, {.ref = class_mirror(registered)}), &annotation) ||
        (annotation.ref &&
         !call_virtual(t, KNOWN_METHOD(t, "jdk/jfr/Registered", "value", "()Z"), ARGS(annotation), &is_wanted)))
        return false;
    return !is_wanted.i || call_direct(t, KNOWN_METHOD(t, "jdk/jfr/FlightRecorder", "register", "(Ljava/lang/Class;)V"),
                                       ARGS(event_class), NULL);
}

NATIVE(get_configuration, JVM ".getConfiguration") {
    const Value event_class = declared_arguments(t, args)[0];
    if (!find_configuration(t, event_class, result)) return false;
    return result->ref || is_registering(t) ||
           (register_unless_declined(t, event_class) && find_configuration(t, event_class, result));
}
NATIVE_ALIAS(get_configuration, JVM ".getHandler");
