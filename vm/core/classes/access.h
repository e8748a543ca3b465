/* Access control (JVMS 5.4.4). As in resolve.h, `t` may be NULL, and what would need loading then counts as refused. */
#pragma once
#include "base/memory.h"
#include "questions.h"
#include "ram_class.h"

/* False with an IllegalAccessError pending. */
bool access_check_class(Thread *t, const Class *from, const Class *target);
bool has_security_manager(void);
/* Lets a security manager refuse the package of a class that `loader` has found for `from`. May run Java. */
bool access_check_package(Thread *t, const Class *from, const Loader *loader, const Class *target);
/* Whether `from` may use a member of `owner` that it names through `named`. Throws only if a nest host cannot load. */
bool access_allows_member(Thread *t, Class *from, const Class *named, Class *owner, uint16_t member_access);

/* The class itself when its NestHost is absent or invalid. NULL only for a VirtualMachineError, which is pending. */
Class *class_nest_host(Thread *t, Class *cls);

/* For the error when a member is refused. If it is private: ", (...)" with why either class is not in the nest that it
 * claims. Otherwise, or if both are, empty. The macro's text lives until the end of the enclosing block. */
const char *nest_faults(const Class *from, const Class *owner, uint16_t member_access, char *buffer, size_t size);
#define NEST_FAULTS(from, owner, access) nest_faults(from, owner, access, (char[2048]){0}, 2048)

/* Whether the body of a NestMembers or PermittedSubclasses attribute of `cls` has `name`. */
bool class_list_names(const Class *cls, Bytes list, const Symbol *name);
