/* How a resolved java.lang.invoke.MemberName leads to its Method: through a ResolvedMethodName, in which the VM has put
 * a link. Compiled code follows that too. */
#pragma once
#include "vm/core/objects/object.h"

#define MEMBER_NAME "java/lang/invoke/MemberName"
#define RESOLVED_METHOD_NAME "java/lang/invoke/ResolvedMethodName"

static inline Method *resolved_method(Ref resolved) {
    return GET(FIELD(MethodLink, resolved, RESOLVED_METHOD_NAME, "vmTarget"));
}
static inline Method *member_name_method(Ref member) {
    return resolved_method(FIELD(Ref, member, MEMBER_NAME, "method"));
}
