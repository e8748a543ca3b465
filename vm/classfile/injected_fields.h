/* Fields that the VM adds to the library's classes. Reach them with FIELD_OFFSET, like any other. */
#pragma once

#define INJECTED_FIELDS(X)               /* class, name, descriptor */      \
    X("java/lang/Class", "vmClass", "I") /* A ClassLink. */                 \
    X("java/lang/Class", "vmProtectionDomain", "Ljava/lang/Object;")        \
    X("java/lang/Class", "vmSigners", "Ljava/lang/Object;")                 \
    X("java/lang/ClassLoader", "vmLoader", "I") /* A link to its Loader. */ \
    X("java/util/zip/Inflater", "vmInflated", "[B")                         \
    X("java/lang/Module", "vmModule", "J")                                  \
    X("java/lang/invoke/MemberName", "vmIndex", "J")                        \
    X("java/lang/invoke/ResolvedMethodName", "vmTarget", "I") /* A MethodLink. */
