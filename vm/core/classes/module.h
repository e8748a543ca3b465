/* Run-time modules (JVMS 5.3.6): which module has each package of a loader, and who reads and exports what.
 * They are defined anew at each start and are no part of a snapshot. These never collect garbage or run Java. */
#pragma once
#include "gc.h"
#include "loader.h"
#include "questions.h"

/* The java.lang.Module of a class in `package`: the named one, else the loader's unnamed one. Null for the boot loader
 * until java.base is defined, which then sets the module of every Class object that exists. */
Ref module_object_of(const Loader *loader, const Symbol *package);
/* The name of the module that would have a class of the boot loader's, or NULL. Until java.base is defined, it is that.
 */
const Symbol *module_for_boot_class(const Symbol *class_name);

/* Whether the module of `from` reads that of the public class `target`, which exports its package to it. True until
 * the module system is up. If not, `reason` gets HotSpot's text for the IllegalAccessError. That may hash a module,
 * so it takes a running thread: a question passes NULL. */
bool module_allows_access(const Class *from, const Class *target, char *reason, size_t reason_size);

/* Lets the named module that has the package read the unnamed modules of the boot and application loaders, where an
 * agent's classes are. Gives the module the first time, as the library has yet to be told; otherwise null. */
Ref module_note_transformed(const Loader *loader, const Symbol *package);
/* Gives the visitor each java.lang.Module of a loader, the unnamed one too, which may be null. */
void module_visit_objects(const Loader *loader, RefVisitor *visitor);

/* For class unloading. */
void module_forget_dead(void);
/* The objects that the graph names and that no loader keeps, which must not move either. */
void module_visit_untraced(RefVisitor *visitor);
