/* Intrinsics: C functions that run in place of a library method, with no frame. The interpreter and compiled code both
 * call them. Without a frame, one neither throws, polls, collects garbage nor runs Java. It does not count on its class
 * being initialized unless it has a receiver.
 *
 * It takes the method's arguments, receiver first, each as a Ref, int32_t or int64_t, and a float or double as its
 * bits. A total one gives its result likewise. One that refuses has changed nothing, and the method runs instead.
 *
 * Long work needs a frame, which only the runtime can offer: a call from compiled code is no safepoint. So there the
 * intrinsic refuses, the code calls the method, and the runtime comes back to the intrinsic. */
#pragma once
#include "vm/core/threads/long_work.h"

/* What an intrinsic gives that can refuse, even for a void method; but one that gives a Ref refuses with null. A result
 * that can be any int goes through uint32_t, and so is never taken for a refusal. */
typedef int64_t IntrinsicResult;
enum { INTRINSIC_REFUSED = INT32_MIN };

enum { MAX_INTRINSIC_ARGUMENTS = 8 };

/* For a METHOD_HAS_INTRINSIC. False if that refuses; if true, an exception may be pending. `result` may be one of the
 * arguments. */
bool intrinsic_call(Thread *t, Method *method, const Value *args, Value *result);

/* Gives the running intrinsic a frame until it returns, so that it may do what a native does. Its arguments are then
 * roots. NULL if it must refuse instead. It may ask only once. */
Thread *intrinsic_open_frame(void) __attribute__((cold));
/* The same, and blocks the thread until the intrinsic returns. It may then touch only the primitive fields and elements
 * of its arguments and of the `others`. */
bool intrinsic_block(const Ref *others, size_t count) __attribute__((cold));

/* For one that gives an IntrinsicResult, before it changes anything: if going through so many bytes of its arguments is
 * long work, this returns what the whole intrinsic gives when run again as a blocked thread, or a refusal. Unlike a
 * call of intrinsic_block, it costs short work no saving of registers. */
#define RERUN_BLOCKED_IF_LONG(bytes)                                                      \
    do {                                                                                  \
        if (work_is_long(bytes) && !intrinsic_is_rerun) return intrinsic_rerun_blocked(); \
    } while (0)
extern __thread bool intrinsic_is_rerun __attribute__((visibility("hidden")));
IntrinsicResult intrinsic_rerun_blocked(void) __attribute__((cold));
