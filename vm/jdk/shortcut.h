/* Shortcuts: natives that stand in for a method of the JDK's image in its common case, and leave the rest to its
 * bytecode. Unlike a leaf, a shortcut may allocate, throw and call Java. Reflection sees the method as it was. */
#pragma once
#include "vm/core/threads/native.h"

typedef struct {
    const char *class_name, *method_name, *descriptor;
} Shortcut;

/* The descriptor may be "" if the method has no overloads. A method that the JDK lacks does no harm. */
#define SHORTCUT_ALIAS(function, class_name, method_name, descriptor) \
    SHORTCUT_ENTRY(__COUNTER__, class_name, method_name, descriptor); \
    NATIVE_ALIAS(function, class_name "." method_name descriptor)
#define SHORTCUT(function, class_name, method_name, descriptor)       \
    SHORTCUT_ENTRY(__COUNTER__, class_name, method_name, descriptor); \
    NATIVE(function, class_name "." method_name descriptor)
#define SHORTCUT_ENTRY(number, ...) SHORTCUT_ENTRY_NUMBERED(number, __VA_ARGS__)
#define SHORTCUT_ENTRY_NUMBERED(number, ...) \
    static const Shortcut shortcut_##number __attribute__((used, section("vm_shortcuts"), aligned(8))) = {__VA_ARGS__}

/* For a class that has just been parsed. Each method's bytecode moves to an injected, private twin. */
void shortcut_attach_all(Class *draft);

/* The twin of a method that has a shortcut. NULL gives NULL, so that the result of KNOWN_METHOD can be passed in. */
Method *shortcut_original(const Method *method);
/* Passes the running shortcut's call on to the bytecode, whose frame takes its place in stack traces. */
NativeFunction shortcut_decline;
