/* java.lang.invoke.MemberName objects. A resolved one leads to its Method through a ResolvedMethodName, or has a link
 * to its Field in `vmIndex`. */
#pragma once
#include "vm/objects/object.h"

#define MEMBER_NAME "java/lang/invoke/MemberName"
#define RESOLVED_METHOD_NAME "java/lang/invoke/ResolvedMethodName"

static inline Method *member_name_method(Ref member) {
    return GET(FIELD(MethodLink, FIELD(Ref, member, MEMBER_NAME, "method"), RESOLVED_METHOD_NAME, "vmTarget"));
}

/* Makes `member` name a method of a thawed class. May collect garbage; false with an exception pending. */
bool member_name_fill(Thread *t, Ref member, Method *method);
