/* What the parts of vm/core/objects do during a collection. Private to this folder; all need the world stopped. */
#pragma once
#include "vm/core/objects/object.h"

void roots_visit_global(RefVisitor *visitor);
void references_visit_pending(RefVisitor *visitor);

/* After marking, in this order, since finalization brings objects back to life. */
void references_process(GcKind kind);
void roots_clear_dead_weak(void);
void intern_remove_dead(void);

/* For -Xgc:verify. What is wrong with an object, or NULL; and a check of the rules for frozen classes, which stops the
 * VM if one is broken. */
const char *heap_check_object(Ref object);
void heap_check_classes(void);
