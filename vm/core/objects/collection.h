/* What the parts of vm/core/objects do during a collection. Private to this folder; all need the world stopped. */
#pragma once
#include "vm/core/objects/object.h"

void roots_visit_global(RefVisitor *visitor);
void roots_visit_weak(RefVisitor *visitor);
/* Those of root_note, and forgetting them. The first call of the second sets roots_are_noted. */
void roots_visit_noted(RefVisitor *visitor);
void roots_note_afresh(void);
void references_visit_pending(RefVisitor *visitor);

void references_begin_marking(void);
/* For GcClient, so these two do not need the world stopped. */
Ref *reference_referent_slot(Ref reference);
bool reference_retains_referent(Ref reference);

/* After marking, in this order, since finalization brings objects back to life. */
void references_process(GcKind kind);
void roots_clear_dead_weak(void);

/* For -Xgc:verify. What is wrong with an object, or NULL; and a check of the rules for frozen classes, which stops the
 * VM if one is broken. */
const char *heap_check_object(Ref object);
void heap_check_classes(void);
void heap_check_tables(void); /* After objects have moved: the copies of references that no root covers. */
