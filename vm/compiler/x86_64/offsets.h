/* The offsets and values that stubs.S uses. target.c checks each against its C definition. */
#pragma once

#define LONGEST_INLINE_ARRAY (1 << 24) /* In elements. A longer one is left to C. */

#define ASSEMBLY_CONSTANTS(X)                                          \
    X(THREAD_CURSOR, 8, offsetof(Thread, buffer.cursor))               \
    X(THREAD_LIMIT, 12, offsetof(Thread, buffer.limit))                \
    X(THREAD_EXCEPTION, 48, offsetof(Thread, exception))               \
    X(THREAD_ID, 52, offsetof(Thread, id))                             \
    X(THREAD_LOCK_ID, 320, offsetof(Thread, lock_id))                  \
    X(THREAD_HELD_LOCKS, 324, offsetof(Thread, held_locks))            \
    X(CLASS_STATE, 32, offsetof(Class, state))                         \
    X(CLASS_ITABLE, 36, offsetof(Class, itable))                       \
    X(CLASS_COMPONENT, 40, offsetof(Class, component))                 \
    X(CLASS_INSTANCE_SIZE, 44, offsetof(Class, instance_size))         \
    X(CLASS_DEPTH, 50, offsetof(Class, depth))                         \
    X(CLASS_ACCESS, 52, offsetof(Class, access))                       \
    X(CLASS_FLAGS, 54, offsetof(Class, flags))                         \
    X(CLASS_ELEMENT_TYPE, 56, offsetof(Class, element_type))           \
    X(CLASS_ITABLE_BUCKET, 60, offsetof(Class, itable_bucket))         \
    X(CLASS_ITABLE_SKIPS, 64, offsetof(Class, itable_skips))           \
    X(CLASS_SUPER, 144, offsetof(Class, super))                        \
    X(CLASS_POOL, 168, offsetof(Class, pool))                          \
    X(CLASS_DISPLAY, 0, offsetof(Class, display))                      \
    X(DISPLAY_SIZE, 8, CLASS_DISPLAY_SIZE)                             \
    X(INTERFACE_FLAG, 0x200, ACC_INTERFACE)                            \
    X(FINALIZABLE_FLAG, 16, CLASS_FINALIZABLE)                         \
    X(ITABLE_ENTRY_SIZE, 8, sizeof(InterfaceEntry))                    \
    X(ITABLE_METHODS, 4, offsetof(InterfaceEntry, methods))            \
    X(POOL_ENTRY_SIZE, 8, sizeof(PoolEntry))                           \
    X(POOL_CONSTANT, 4, offsetof(PoolEntry, constant))                 \
    X(STATE_STATUS, 0, offsetof(ClassState, status))                   \
    X(STATE_MIRROR, 4, offsetof(ClassState, mirror))                   \
    X(STATE_INIT_THREAD, 8, offsetof(ClassState, init_thread))         \
    X(INITIALIZED, 4, CLASS_INITIALIZED)                               \
    X(METHOD_ENTRY, 0, offsetof(Method, entry))                        \
    X(METHOD_OWNER, 4, offsetof(Method, owner))                        \
    X(METHOD_SLOT, 8, offsetof(Method, slot))                          \
    X(OBJECT_LOCK, 4, offsetof(ObjectHeader, lock))                    \
    X(ARRAY_LENGTH, 8, ARRAY_LENGTH_OFFSET)                            \
    X(ARRAY_DATA, 16, ARRAY_DATA_OFFSET)                               \
    X(THREAD_DISPLACED, 64, offsetof(Thread, displaced))               \
    X(DISPLACED_WORD, 4, offsetof(DisplacedHash, word))                \
    X(DISPLACED_COUNT, 32, DISPLACED_HASHES)                           \
    X(HASHED, 1, LOCK_HASHED)                                          \
    X(DISPLACED, 4, LOCK_DISPLACED)                                    \
    X(OWNER_SHIFT, 10, LOCK_OWNER_SHIFT)                               \
    X(RECURSION_ONE, 8, LOCK_RECURSION_ONE)                            \
    X(FRAME_SIZE, 320, offsetof(StubFrame, link))                      \
    X(FRAME_REGISTERS, 48, offsetof(StubFrame, registers))             \
    X(FRAME_FIRST, 304, offsetof(StubFrame, first))                    \
    X(TABLE_SERVE, 0, offsetof(RuntimeTable, serve))                   \
    X(TABLE_UNWIND, 8, offsetof(RuntimeTable, unwind))                 \
    X(TABLE_DEOPTIMIZE, 16, offsetof(RuntimeTable, deoptimize))        \
    X(TABLE_TRY_COPY, 32, offsetof(RuntimeTable, try_copy))            \
    X(TABLE_TRY_CLONE, 40, offsetof(RuntimeTable, try_clone))          \
    X(TABLE_COPY, 48, offsetof(RuntimeTable, copy_elements))           \
    X(TABLE_COMPUTE_HASH, 56, offsetof(RuntimeTable, identity_hash))   \
    X(TABLE_STRESS, 64, offsetof(RuntimeTable, stress_counters))       \
    X(TABLE_END_FOREIGN, 72, offsetof(RuntimeTable, end_foreign_call)) \
    X(THREAD_TOP_FRAME, 328, offsetof(Thread, top_frame))              \
    X(THREAD_ROOT_COUNT, 352, offsetof(Thread, local_roots.count))     \
    X(THREAD_BLOCKED, 392, offsetof(Thread, blocked))                  \
    X(THREAD_BLOCKED_SP, 688, offsetof(Thread, blocked_sp))            \
    X(METHOD_RETURN_TYPE, 13, offsetof(Method, return_type))           \
    X(FOREIGN_SIZE, 80, ALIGN_UP(sizeof(ForeignFrames), 16))           \
    X(FOREIGN_RUN, 40, offsetof(ForeignFrames, run))                   \
    X(HEADER_KIND, 8, offsetof(Frame, kind))                           \
    X(NATIVE_KIND, 1, FRAME_NATIVE)                                    \
    X(COMPILED_KIND, 2, FRAME_COMPILED)                                \
    X(NATIVE_METHOD, 16, offsetof(NativeFrame, method))                \
    X(NATIVE_ARGS, 24, offsetof(NativeFrame, args))                    \
    X(NATIVE_SCOPE, 32, offsetof(NativeFrame, scope))                  \
    X(RUN_LINK, 16, offsetof(CompiledRun, link))                       \
    X(RUN_IS_IN_STUB, 24, offsetof(CompiledRun, is_in_stub))           \
    X(CARD_DIRTY, 1, GC_CARD_DIRTY)                                    \
    X(TABLE_HASH_CODE, 24, offsetof(RuntimeTable, object_hash_code))
