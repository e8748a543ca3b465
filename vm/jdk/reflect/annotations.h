/* Handing annotations to the library, which reads their constants through the class's one ConstantPool. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"

typedef enum { PLAIN_ANNOTATIONS, PARAMETER_ANNOTATIONS, TYPE_ANNOTATIONS, ANNOTATION_DEFAULT } AnnotationsKind;

const Symbol *annotations_attribute(AnnotationsKind kind);
/* A byte[] for the body of such an attribute of `version`, which may be the class itself. It is rooted in the current
 * scope; null with an exception pending. */
Ref annotations_new(Thread *t, const Class *version, Bytes attribute, AnnotationsKind kind);

/* How many constants the library sees in a class. */
uint32_t annotations_pool_size(const Class *cls);
/* What has the constant that the library knows by `*index`, which becomes its index there. */
Class *annotations_pool_with(Class *cls, int32_t *index);
