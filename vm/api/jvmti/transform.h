/* ClassFileLoadHook: passing a class file through the agents. These run their callbacks, and so Java, and may collect
 * garbage. The caller frees the transformation, and commits it if the class takes its bytes. */
#pragma once
#include "vm/core/classes/load.h"

/* For a class that is about to be defined. `transformation` starts with the definition's bytes. */
void transform_class(Thread *t, const ClassDefinition *definition, Transformation *transformation);
/* For a class of a boot module that has just been defined, and may differ from the image's. */
void transform_note_changed(Thread *t, const Class *cls);

/* For one that is about to be redefined as `bytes`, or retransformed from them: transformation_original gives those, or
 * else the class as it is now. False means that an exception is pending. */
bool transform_again(Thread *t, Class *cls, bool is_retransform, Bytes bytes, Transformation *transformation);
