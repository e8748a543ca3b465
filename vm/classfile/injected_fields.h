/* Fields that the VM adds to the library's classes. Reach them with FIELD_OFFSET, like any other. Those without the
 * prefix "vm" are declared by later releases, and added only where they are missing. */
#pragma once

#define INJECTED_FIELDS(X)                  /* class, name, descriptor */                                           \
    X("java/lang/Class", "vmClass", "I")    /* A ClassLink. */                                                      \
    X("java/lang/Class", "vmAdapters", "I") /* See vm/jdk/accessors/adapter.c. */                                   \
    X("java/lang/Class", "protectionDomain", "Ljava/lang/Object;")                                                  \
    X("java/lang/Class", "signers", "Ljava/lang/Object;")                                                           \
    X("java/lang/Class", "modifiers", "C")                                                                          \
    X("java/lang/Class", "primitive", "Z")                                                                          \
    X("java/lang/ClassLoader", "vmLoader", "I")  /* A link to its Loader. */                                        \
    X("java/lang/StackFrameInfo", "vmBody", "I") /* A BodyLink, and what keeps that alive. */                       \
    X("java/lang/StackFrameInfo", "vmKeeper", "Ljava/lang/Object;")                                                 \
    X("java/lang/String", "vmIsInterned", "Z") /* It fits the padding. */                                           \
    X("java/lang/Thread", "scopedValueBindings", "Ljava/lang/Object;")                                              \
    X("java/lang/VirtualThread", "vmAgents", "J")    /* See vm/api/jvmti/java_thread.c. */                          \
    X("jdk/internal/vm/StackChunk", "vmWords", "[J") /* See vm/jdk/continuations/. */                               \
    X("jdk/internal/vm/StackChunk", "vmReferences", "[Ljava/lang/Object;")                                          \
    X("jdk/internal/vm/StackChunk", "vmAwaited", "Ljava/lang/Object;")                                              \
    X("jdk/internal/vm/StackChunk", "vmWaiter", "J")                                                                \
    X("jdk/internal/vm/StackChunk", "vmLockId", "I")                                                                \
    X("jdk/internal/vm/StackChunk", "vmHeldLocks", "I")                                                             \
    X("jdk/internal/loader/URLClassPath$Loader", "vmSearches", "I") /* See vm/jdk/substitutions/name_filter.c. */   \
    X("jdk/internal/loader/URLClassPath$Loader", "vmFilter", "Ljava/lang/Object;")                                  \
    X("jdk/internal/loader/URLClassPath$Loader", "vmHasVersions", "Z")                                              \
    X("jdk/internal/loader/BuiltinClassLoader", "vmImageModules", "J") /* See module_resources.c there. */          \
    X("java/util/zip/Inflater", "vmInflated", "[B")                                                                 \
    X("java/util/zip/Inflater", "vmIsPrivate", "Z")                                                                 \
    X("jdk/internal/reflect/DirectMethodHandleAccessor", "vmMethod", "Ljava/lang/Object;")                          \
    X("jdk/internal/reflect/DirectConstructorHandleAccessor", "vmConstructor", "Ljava/lang/Object;")                \
    X("jdk/internal/reflect/DirectConstructorHandleAccessor", "vmMadeClass", "Ljava/lang/Object;")                  \
    X("jdk/internal/reflect/DirectMethodHandleAccessor", "vmAdapter", "Ljava/lang/Object;")                         \
    X("jdk/internal/reflect/DirectMethodHandleAccessor", "vmCalls", "C")                                            \
    X("jdk/internal/reflect/DirectConstructorHandleAccessor", "vmAdapter", "Ljava/lang/Object;")                    \
    X("jdk/internal/reflect/DirectConstructorHandleAccessor", "vmCalls", "C")                                       \
    X("java/lang/reflect/Executable", "vmAdapter", "Ljava/lang/Object;") /* Where the accessors are natives. */     \
    X("java/lang/reflect/Executable", "vmCalls", "C")                                                               \
    X("jdk/internal/reflect/MethodHandleFieldAccessorImpl", "vmReadable", "I") /* FieldLinks, for compiled code. */ \
    X("jdk/internal/reflect/MethodHandleFieldAccessorImpl", "vmWritable", "I")                                      \
    X("jdk/internal/reflect/MethodHandleFieldAccessorImpl", "vmType", "I") /* A ClassLink. */                       \
    X("java/lang/Module", "vmModule", "J")                                                                          \
    X("java/lang/invoke/CallSite", "vmFolding", "C") /* See vm/core/dependency.c. */                                \
    X("java/lang/invoke/MemberName", "vmIndex", "J")                                                                \
    X("java/lang/invoke/ResolvedMethodName", "vmholder", "Ljava/lang/Object;")                                      \
    X("java/lang/invoke/ResolvedMethodName", "vmTarget", "I") /* A MethodLink. */
