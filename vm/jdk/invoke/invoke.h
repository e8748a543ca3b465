/* invokedynamic, method handles and their constants. As in resolve.h, where `t` may be NULL the call is a question that
 * links only if all it needs is there already, and touches no Java object. What it links is native, so it freezes:
 * whatever refers to the heap hangs from MethodState.binding or a pool constant's slot, and is made anew at each start.
 */
#pragma once
#include "questions.h"
#include "vm/core/threads/call.h"

/* The static method that an invokedynamic with this constant calls. Lambdas, string concatenation, record methods and
 * switches get a method of a VM-made class; the rest a METHOD_CALL_SITE, which runs its bootstrap when first called.
 * The caller sets `link` to it, but a failure that is final is recorded there. `t` may be NULL. */
Method *invoke_resolve_call_site(Thread *t, Class *from, uint16_t pool_index, MethodLink *link);

/* Sets `link` to a snapshot's method of a VM-made class, if linking the site afresh would use the same classes. May run
 * Java. If it gives false, an exception may be pending: the one that linking would throw. */
bool invoke_confirm(Thread *t, Class *host, MethodLink *link, const Method *expected);

/* Under an agent, for a VM-made class whose site is about to run or has run: loads the classes that the library would
 * have loaded to link it. That may withdraw `made`. May run Java; false means that an exception is pending. */
bool invoke_show_site(Thread *t, Class *made);

/* Initializing a VM-made class is the end of linking its site, so threads race and no failure is final. Once its
 * interfaces are initialized, this gives a lambda that captures nothing its one instance. May collect garbage. */
bool invoke_prepare_class(Thread *t, Class *cls);
/* If they could not be, this wraps the pending exception as LambdaMetafactory would. Returns false. */
bool invoke_refuse_class(Thread *t);

/* The linker, owned by `from`, for its constant that names the signature-polymorphic `declared`. A VarHandle access may
 * get a static method of a VM-made class instead, whose first argument is the handle. `t` may be NULL. */
Method *invoke_resolve_polymorphic(Thread *t, Class *from, uint16_t pool_index, const Method *declared);
/* The linker for invokeBasic or a linkTo method. NULL if `descriptor` has too many parameters. */
Method *invoke_link_basic(Class *from, const Method *declared, const Symbol *descriptor);

/* Runs a linker. The caller has pushed its frame and opened a scope. */
bool invoke_call_linker(Thread *t, Method *linker, const Value *args, Value *result);
/* Calls the method handle that is the first of `args`, whose types must be its own. */
bool invoke_basic(Thread *t, const Value *args, Value *result);

/* A MethodType, MethodHandle or Dynamic constant. */
bool invoke_resolve_constant(Thread *t, Class *from, uint16_t pool_index, Value *result);
/* For class unloading. */
void invoke_forget_dead(void);
