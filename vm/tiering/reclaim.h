/* How long JIT code lives, and the objects that it has folded.
 *
 * Code that some frame is in keeps its constants alive. Other code holds them weakly: it would otherwise keep a call
 * site's old target, or a method handle and all that is bound to it, for as long as the method's class lives. A full
 * collection frees the code that no frame is in if it has been replaced, or if one of its constants has died. In the
 * second case the method goes back to the interpreter, and is compiled again when it is due.
 *
 * The constants also stand for the code's links. It links only to classes that outlive its method and to those that it
 * found through a constant, which keeps them alive in turn.
 *
 * A young collection frees no code. The world is stopped for both of these. */
#pragma once
#include "gc.h"

void reclaim_visit_roots(GcRootVisitor *visitor);
/* Once nothing more can come back to life, and dead classes are unloaded. */
void reclaim_code(GcKind kind);
