/* Resolving the symbolic references of a class (JVMS 5.4.3), with access checks. A result is kept in the pool, and so
 * in snapshots. These may run Java and collect garbage, and give NULL or false with an exception pending.
 *
 * Where `t` may be NULL the call is then a question, for the compiler and the snapshot writer: it links only to classes
 * that are there already, frozen or not, and loads, thaws and throws nothing. */
#pragma once
#include "base/memory.h"
#include "loader.h"
#include "opcodes.h"
#include "questions.h"
#include "vm/core/classes/select.h"

/* `t` may be NULL in all of these. With a thread, the class or the member's owner is thawed. */
Class *resolve_class(Thread *t, Class *from, uint16_t index);
Field *resolve_field(Thread *t, Class *from, uint16_t index);
Method *resolve_method(Thread *t, Class *from, uint16_t index);
/* Its search and checks, for a name that is in no pool. A NULL `from` may use any method. A signature-polymorphic
 * method is given as declared. */
Method *resolve_named_method(Thread *t, Class *from, const Class *named, const Symbol *name, const Symbol *descriptor);
/* Only the search. */
Field *resolve_named_field(Thread *t, const Class *named, const Symbol *name, const Symbol *descriptor);
/* For the field instruction at `pc`, with the instruction's own checks: static or not, and stores to finals. */
Field *resolve_field_insn(Thread *t, const MethodBody *body, const uint8_t *pc);
/* For any of the five invoke instructions at `pc`, with its own checks. For invokespecial it gives the method to run,
 * and for invokedynamic a static method that takes the site's arguments. */
Method *resolve_invoke_insn(Thread *t, const MethodBody *in, const uint8_t *pc);

/* Throws unless `method`, found through `named`, is static exactly if that is wanted. */
bool resolve_check_method_kind(Thread *t, const Class *named, const Method *method, bool wants_static);

/* Any loadable constant (JVMS 4.4). A reference that it gives stays reachable from `from`. */
bool resolve_constant(Thread *t, Class *from, uint16_t index, Value *result);
/* The type that ldc pushes for it. */
JavaType resolve_constant_type(const Class *from, uint16_t index);

/* Sets a link unless it is set, so that racing threads agree. Returns what it then leads to. */
void *resolve_keep(uint32_t *link, const void *target);
/* The loader that a VM-made class of `host` asks for `name`. The helpers that it calls are no business of the host's.
 */
Loader *resolve_loader_for_vm_made(const Class *host, const Symbol *name);
