/* By Bernstein and Yang's division steps. Of an odd f and any g, each step halves g, after adding or subtracting f if g
 * is odd, and at times the two change places. That keeps their divisor, and ends with g = 0. Which steps to take shows
 * in the lowest bits, so many are found from one digit and then applied to the numbers together.
 *
 * The numbers may become negative, but never larger. They are in two's complement. */
#include "vm/jdk/intrinsics/divisors.h"
#include <sys/param.h>

enum { DIGIT_BITS = 64, STEPS = 62 };

/* The next f and g, times 2^STEPS, as multiples of the present ones. Each row adds up to no more than that. */
typedef struct {
    int64_t of_f, of_g;
} Row;

/* `lead` guesses how many more bits g has than f. */
static void find_steps(Digit f, Digit g, int64_t *lead, Row *next_f, Row *next_g) {
    Row a = {1, 0}, b = {0, 1};
    for (int left = STEPS;;) {
        const int halvings = __builtin_ctzll(g | (Digit)1 << left);
        g >>= halvings;
        a = (Row){a.of_f * ((int64_t)1 << halvings), a.of_g * ((int64_t)1 << halvings)};
        *lead -= halvings;
        if (!(left -= halvings)) break;
        if (*lead < 0) {
            const Row old_a = a;
            const Digit old_f = f;
            *lead = -*lead;
            f = g;
            g = -old_f;
            a = b;
            b = (Row){-old_a.of_f, -old_a.of_g};
        }
        g += f;
        b = (Row){a.of_f + b.of_f, a.of_g + b.of_g};
    }
    *next_f = a;
    *next_g = b;
}

static __int128 combine(Row row, __int128 f, __int128 g) { return row.of_f * f + row.of_g * g; }

static void take_steps(Digit *f, Digit *g, size_t count, Row next_f, Row next_g) {
    __int128 sum_f = 0, sum_g = 0;
    Digit low_f = 0, low_g = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i + 1 < count) {
            sum_f += combine(next_f, f[i], g[i]);
            sum_g += combine(next_g, f[i], g[i]);
        } else if (i < count) {
            sum_f += combine(next_f, (int64_t)f[i], (int64_t)g[i]);
            sum_g += combine(next_g, (int64_t)f[i], (int64_t)g[i]);
        }
        if (i) {
            f[i - 1] = low_f >> STEPS | (Digit)sum_f << (DIGIT_BITS - STEPS);
            g[i - 1] = low_g >> STEPS | (Digit)sum_g << (DIGIT_BITS - STEPS);
        }
        low_f = (Digit)sum_f;
        low_g = (Digit)sum_g;
        sum_f >>= DIGIT_BITS;
        sum_g >>= DIGIT_BITS;
    }
}

static Digit sign_of(Digit digit) { return -(digit >> (DIGIT_BITS - 1)); }

/* Whether the digit below the highest has the sign too, and a bit to spare for negating. */
static bool has_spare_digit(const Digit *number, size_t count) {
    return count > 1 && number[count - 1] == sign_of(number[count - 2]) &&
           number[count - 1] == sign_of(number[count - 2] << 1);
}

/* All its bits, if it is 0. */
static size_t trailing_zeros(const Digit *number, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (number[i]) return i * DIGIT_BITS + (size_t)__builtin_ctzll(number[i]);
    return count * DIGIT_BITS;
}

/* The 64 bits from `place` on, with zeros on both sides of the number. */
static Digit bits_at(const Digit *number, size_t count, ptrdiff_t place) {
    const size_t index = (size_t)(place >> __builtin_ctz(DIGIT_BITS));
    const Product pair = (Product)(index + 1 < count ? number[index + 1] : 0) << DIGIT_BITS;
    return (Digit)((pair | (index < count ? number[index] : 0)) >> (place & (DIGIT_BITS - 1)));
}

static void shift_down(Digit *number, size_t count, size_t bits) {
    for (size_t i = 0; i < count; i++) number[i] = bits_at(number, count, (ptrdiff_t)(i * DIGIT_BITS + bits));
}

static void make_positive(Digit *number, size_t count) {
    const Digit sign = sign_of(number[count - 1]);
    Digit carry = sign & 1;
    for (size_t i = 0; i < count; i++) carry = __builtin_add_overflow(number[i] ^ sign, carry, &number[i]);
}

void greatest_common_divisor(Digit *x, Digit *y, size_t count) {
    const size_t x_zeros = trailing_zeros(x, count), y_zeros = trailing_zeros(y, count);
    shift_down(x, count, x_zeros);
    shift_down(y, count, y_zeros);
    size_t used = count;
    for (int64_t lead = -1; trailing_zeros(y, used) < used * DIGIT_BITS;) {
        Row next_x, next_y;
        find_steps(x[0], y[0], &lead, &next_x, &next_y);
        take_steps(x, y, used, next_x, next_y);
        used -= has_spare_digit(x, used) && has_spare_digit(y, used);
    }
    make_positive(x, used);
    for (size_t i = count; i--;) x[i] = bits_at(x, used, (ptrdiff_t)(i * DIGIT_BITS - MIN(x_zeros, y_zeros)));
}
