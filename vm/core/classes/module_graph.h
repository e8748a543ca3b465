/* The records behind module.h, for the natives that fill them in. They last as long as their loader, which
 * keeps their objects, and shrink only while the world is stopped. So readers take no lock; writers hold the graph's.
 *
 * Every start defines some 700 packages and uses few. So a package is known by the String that Java gave and by that
 * String's hash, and gets its Symbol only when a class asks for it. */
#pragma once
#include "vm/core/classes/module.h"

/* A list of java.lang.Module objects, which it does not keep alive. */
typedef struct ModuleEdge {
    Ref target;
    LINK(struct ModuleEdge) next;
} ModuleEdge;

typedef struct {
    LINK(ModuleEdge) first;
    bool all, all_unnamed;
} ModuleSet;

/* A named module, followed by its packages. An unnamed one reads and exports everything, and needs no record. */
typedef struct Module {
    Ref object, location, package_names;
    SymbolLink name;
    LINK(Loader) loader;
    LINK(struct Module) next; /* In its loader. */
    ModuleSet reads;
    bool is_open;
} Module;

typedef struct Package {
    Ref name;
    SymbolLink symbol;
    LINK(Module) module;
    ModuleSet exported_to;
} Package;

typedef struct {
    MUTEX(RANK_MODULES) lock;
    LINK(ModuleEdge) spare_edges;
    Module *java_base;
    Ref boot_unnamed;
} ModuleGraph;
extern ModuleGraph module_graph;

/* NULL if no named module of the loader has it. The first takes slashes, the second a String with dots. */
Package *package_find(const Loader *loader, const Symbol *name);
Package *package_find_string(const Loader *loader, Ref name);
/* Fills in the zeroed `package` and publishes it. */
void package_add(Package *package, Module *module, Ref name);

void module_set_add(ModuleSet *set, Ref module);
