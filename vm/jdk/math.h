/* java.lang.Math's elementary functions, from libm. Their Java bodies call StrictMath, which is several times slower,
 * and more often a last bit away from the true result and from HotSpot's. The interpreter and compiled code both come
 * here, so that they agree. */
#pragma once
#include <math.h>

#define MATH_UNARY_FUNCTIONS(X) X(sin) X(cos) X(tan) X(exp) X(log) X(floor) X(ceil) X(rint)

/* C gives 1 where the base is 1 or -1 and the exponent is not a number or infinite. */
static inline double math_pow(double base, double exponent) {
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}
