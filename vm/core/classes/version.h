/* Versions of classes: checking a new class file for a loaded class, and making it a version that is ready to be
 * installed (redefine.h). version.c explains them. */
#pragma once
#include "base/memory.h"
#include "loader.h"

/* Why a class file cannot replace a class's, in JVMTI's words. */
#define VERSION_FAULTS(X)                                \
    X(OUT_OF_MEMORY)                                     \
    X(INVALID_CLASS)                                     \
    X(INTERNAL)                                          \
    X(INVALID_CLASS_FORMAT)                              \
    X(UNSUPPORTED_VERSION)                               \
    X(NAMES_DONT_MATCH)                                  \
    X(FAILS_VERIFICATION)                                \
    X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED)        \
    X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED)  \
    X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED)  \
    X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED)           \
    X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_METHOD_ADDED)             \
    X(UNSUPPORTED_REDEFINITION_METHOD_DELETED)
#define AS_VERSION_FAULT(name) VERSION_##name,
typedef enum { VERSION_FITS, VERSION_FAULTS(AS_VERSION_FAULT) } VersionFault;

bool class_is_modifiable(const Class *cls);

/* Links `cls`, and gives a verified version of it, which the current scope keeps alive. Nothing that a program can see
 * of the class changes. Runs Java, but leaves no exception. The caller lets one thread at a time do this for a class.
 */
VersionFault version_prepare(Thread *t, Class *cls, Bytes class_file, Class **version);

/* Made on first use. Does not collect garbage. */
ClassHistory *class_history(Class *cls);

/* class_current, kept alive by the current scope. */
Class *version_hold(Thread *t, const Class *cls);

/* What stands for a frame's method towards agents: the Method itself, or if the body is obsolete, a record that has
 * that body and lasts as long as the class. Does not collect garbage. */
Method *body_method_id(const MethodBody *body);
bool method_is_obsolete(const Method *id);
