/* Throwing from C. A function that fails returns false, NULL or null with the exception in Thread.exception; nothing
 * jumps past C frames. The throw functions run Java, may collect garbage, and return false. With a NULL thread they
 * only return false, which lets one function serve as an action and as a question. */
#pragma once
#include "vm/core/threads/thread.h"

#define EXC_ABSTRACT_METHOD "java/lang/AbstractMethodError"
#define EXC_ARITHMETIC "java/lang/ArithmeticException"
#define EXC_ARRAY_INDEX "java/lang/ArrayIndexOutOfBoundsException"
#define EXC_ARRAY_STORE "java/lang/ArrayStoreException"
#define EXC_CLASS_CAST "java/lang/ClassCastException"
#define EXC_CLASS_FORMAT "java/lang/ClassFormatError"
#define EXC_CLASS_NOT_FOUND "java/lang/ClassNotFoundException"
#define EXC_ILLEGAL_ACCESS "java/lang/IllegalAccessError"
#define EXC_ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"
#define EXC_ILLEGAL_STATE "java/lang/IllegalStateException"
#define EXC_INCOMPATIBLE_CHANGE "java/lang/IncompatibleClassChangeError"
#define EXC_INTERNAL "java/lang/InternalError"
#define EXC_LINKAGE "java/lang/LinkageError"
#define EXC_NEGATIVE_SIZE "java/lang/NegativeArraySizeException"
#define EXC_NO_CLASS_DEF "java/lang/NoClassDefFoundError"
#define EXC_NO_SUCH_FIELD "java/lang/NoSuchFieldError"
#define EXC_NO_SUCH_METHOD "java/lang/NoSuchMethodError"
#define EXC_NULL_POINTER "java/lang/NullPointerException"
#define EXC_UNSATISFIED_LINK "java/lang/UnsatisfiedLinkError"
#define EXC_UNSUPPORTED "java/lang/UnsupportedOperationException"

/* A new exception of a boot class. One that was pending is dropped. */
bool throw_new(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
bool throw_without_message(Thread *t, const char *class_name);
static inline bool throw_null_pointer(Thread *t) { return throw_without_message(t, EXC_NULL_POINTER); }
/* Replaces the pending exception with a new one that has it as its cause. */
bool throw_caused(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
bool throw_error(Thread *t, const Error *error);
/* These two work with no heap and no stack left. */
bool throw_out_of_memory(Thread *t, const char *message);
bool throw_stack_overflow(Thread *t);

/* Clears the pending exception and returns it, rooted in the current scope. */
Ref exception_take(Thread *t);
/* Whether the pending exception is an instance of a boot class. Loads nothing. */
bool exception_is(const Thread *t, const char *class_name);
/* Makes what throw_out_of_memory and throw_stack_overflow need. Part of boot. */
bool exception_preallocate(Thread *t);
/* Prints and clears the pending exception on stderr, also before the library is up. */
void exception_describe(Thread *t);
