/* Making and resolving java.lang.invoke.MemberName objects. A resolved field has a link to its Field in `vmIndex`. */
#pragma once
#include "vm/core/objects/member_name.h"

/* For a method of a thawed class. May collect garbage; null with an exception pending. */
Ref resolved_method_new(Thread *t, Method *method);
/* MemberName.flags, without the kind of reference. */
int32_t member_name_method_flags(const Method *method);

/* Makes `member` name a method of a thawed class. May collect garbage; false with an exception pending. */
bool member_name_fill(Thread *t, Ref member, Method *method);
/* The method that a MemberName for `method` leads to: Object's, where an interface only repeats one of those. */
Method *member_name_target(Method *method);
