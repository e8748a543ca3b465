/* Installing versions of classes (version.h). */
#pragma once
#include "ram_class.h"

/* Whether the stored code at `entry` can run: it is mapped, and has not been invalidated. */
typedef bool StoredCodeTest(uint32_t entry);

/* Makes each version its class's present one; of two for one class, the later. Calls from then on run the new bodies,
 * and frames keep to their old ones. It cannot fail. The world is stopped. */
void redefine_classes(Class *const *versions, size_t count, StoredCodeTest *is_valid);

/* Lets a method's intrinsic stand in for it or not, and invalidates the code that it does stand in. The world is
 * stopped. */
void redefine_use_intrinsic(Method *method, bool uses);
