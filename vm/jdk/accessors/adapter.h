/* Adapters: static methods that do in bytecode what an accessor of Method or Constructor does in C, so that compiled
 * code can call and inline them. A stack walk passes over their frames, and no snapshot stores them. */
#pragma once
#include "vm/core/threads/thread.h"

/* The adapter takes the arguments of `native`, the accessor's own method, and leaves to that those which do not suit
 * `executable`. A static `native` is the library's: it also checks the receiver and the number of arguments, wraps the
 * target's exception and shows in stack traces, and so does its adapter.
 *
 * It lives as long as `owner`, the class that declares the method or that the constructor is to make.
 * NULL if there can be none, or with an exception pending. May collect garbage. */
Method *adapter_of(Thread *t, const Method *native, Ref executable, Class *owner);
