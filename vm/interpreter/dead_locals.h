/* Which locals of an interpreted frame keep their objects alive. As in HotSpot's interpreter, they are those that hold
 * a reference on every path to the current instruction. So a variable of a loop's body or of one branch is dead after
 * it, but one that is merely never read again is not, and programs count on both.
 *
 * The interpreter spends nothing on this: a collection analyzes the frame's method and clears the other locals. */
#pragma once
#include "vm/core/threads/frame.h"

/* The thread must be the current one or stopped. Leaves alone a frame whose objects are all marked already. */
void dead_locals_clear(const Thread *t);
/* For a frame that is about to be saved, where no collection will see it as one. */
void dead_locals_clear_frame(const InterpretedFrame *frame);

/* Compiled code keeps only the locals that it will read. But a program may count on another, such as a lock file's in
 * `main`, for as long as HotSpot would interpret the method. This says whether that could be so. */
bool unread_locals_matter(const Method *method);
/* Whether it is so for `frame`, which holds such a local and has not looped for long. */
bool unread_locals_forbid_osr(const InterpretedFrame *frame);
