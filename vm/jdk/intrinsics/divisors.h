/* The greatest common divisor of large numbers. */
#pragma once
#include "vm/jdk/intrinsics/wide_products.h"

/* Both have `count` digits, of which the highest is 0, and neither is 0. Overwrites both, and leaves it in `x`. */
void greatest_common_divisor(Digit *x, Digit *y, size_t count);
