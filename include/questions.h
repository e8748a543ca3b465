/* What the snapshot may ask about the VM's classes, beyond hierarchy.h. A question works on frozen classes too, and
 * loads, thaws, collects and throws nothing. */
#pragma once
#include "hierarchy.h"

/* Writes the name as Class.getName gives it, cut to fit, and returns `buffer`. */
const char *class_java_name(const Class *cls, char *buffer, size_t size);
#define CLASS_JAVA_NAME(cls) class_java_name(cls, (char[512]){0}, 512) /* Lives until the end of the block. */

/* Links each class, field and method in the pool that is there already. */
void resolve_all_quietly(Class *from);
/* The method that the invoke instruction at `pc` calls, or NULL if it cannot be linked that way. */
Method *resolve_invoke_quietly(const MethodBody *in, const uint8_t *pc);

bool access_allows_class(const Class *from, const Class *target);
/* Whether a security manager, now or in a later run, might keep `from` out of the package of `target`. Such a link is
 * never made ahead of its first use. */
bool access_package_may_be_refused(const Class *from, const Class *target);
/* Whether this run has found its NestHost missing or invalid, which the next need not. */
bool class_lost_its_nest(const Class *cls);

/* The name of the module that has `package` in `loader`, or NULL for the unnamed module. */
const Symbol *module_name_of(const Loader *loader, const Symbol *package);
/* Its location, for the caller to free; NULL if it has none, or for the unnamed module. */
char *module_url_of(const Loader *loader, const Symbol *package);
/* Whether a patch of `module` can gain a class while the program runs: any that the library reads, or a folder of the
 * boot loader's. */
bool boot_path_patch_may_change(const Symbol *module, bool is_of_boot_loader);
/* The next value of --patch-module, which is MODULE=PATH, or NULL. `cursor` starts at 0. */
const char *boot_path_next_patch(size_t *cursor);

/* Whether a property asks LambdaMetafactory to dump its classes or to shape them otherwise. It then links the program's
 * lambdas itself. */
bool invoke_lambdas_are_configured(void);
