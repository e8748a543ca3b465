/* Modified UTF-8 (JVMS 4.4.7), one UTF-16 unit at a time. */
#pragma once
#include <stdint.h>

/* Reads a unit of well-formed text and steps past it. */
static inline uint16_t utf8_next_unit(const char **text) {
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0xc0) return lead;
    const int second = *(*text)++ & 0x3f;
    if (lead < 0xe0) return (uint16_t)((lead & 0x1f) << 6 | second);
    return (uint16_t)((lead & 0xf) << 12 | second << 6 | (*(*text)++ & 0x3f));
}

/* Writes up to three bytes, and returns their end. */
static inline char *utf8_put_unit(char *out, uint16_t unit) {
    if (unit && unit < 0x80) {
        *out++ = (char)unit;
        return out;
    }
    if (unit >= 0x800) *out++ = (char)(0xe0 | unit >> 12);
    *out++ = (char)(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
    *out++ = (char)(0x80 | (unit & 0x3f));
    return out;
}
