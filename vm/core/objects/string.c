#include "vm/core/objects/string.h"
#include "base/utf8.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/long_work.h"

enum { REPLACEMENT = 0xfffd, MAX_UTF8_PER_UNIT = 3, SHORT_TEXT = 512 };

bool bytes_are_ascii(Bytes bytes) {
    uint64_t seen = 0, word;
    if (bytes.length < sizeof word) {
        for (size_t i = 0; i < bytes.length; i++) seen |= bytes.data[i];
    } else {
        memcpy(&seen, bytes.data + bytes.length - sizeof word, sizeof word);
        for (size_t i = 0; i + sizeof word < bytes.length; i += sizeof word) {
            memcpy(&word, bytes.data + i, sizeof word);
            seen |= word;
        }
    }
    return !(seen & 0x8080808080808080);
}

/* `value` is rooted, or null with an exception pending. */
static Ref string_around(Thread *t, Ref value, Coder coder) {
    const Ref string = value ? object_new_unannounced(t, KNOWN_CLASS(t, "java/lang/String")) : 0;
    if (!string) return 0;
    FIELD(uint8_t, string, "java/lang/String", "coder") = coder;
    FIELD(Ref, string, "java/lang/String", "value") = value; /* The string is young, so needs no card. */
    return object_announce(t, string);
}

Ref string_from_text(Thread *t, Text text) {
    return string_around(t, array_from_bytes(t, text.bytes.data, text.bytes.length), text.coder);
}

static bool fit_latin1(Thread *t, const uint16_t *units, size_t length) {
    BLOCK_IF_LONG(t, length, 0);
    uint16_t seen = 0;
    for (size_t i = 0; i < length; i++) seen |= units[i];
    return seen <= UINT8_MAX;
}

static Ref narrowed(Thread *t, const uint16_t *units, size_t length) {
    const Ref value = array_new_bytes(t, length);
    if (!value) return 0;
    BLOCK_IF_LONG(t, length, value);
    uint8_t *latin1 = array_data(value);
    for (size_t i = 0; i < length; i++) latin1[i] = (uint8_t)units[i];
    return value;
}

Ref string_from_utf16(Thread *t, const uint16_t *units, size_t length) {
    return fit_latin1(t, units, length)
               ? string_around(t, narrowed(t, units, length), CODER_LATIN1)
               : string_from_text(t, (Text){{(const uint8_t *)units, length * 2}, CODER_UTF16});
}

/* Decodes the code point or lone surrogate at *at, and moves past it. */
static uint32_t decode(Bytes bytes, size_t *at) {
    const uint8_t lead = bytes.data[(*at)++];
    if (lead < 0x80) return lead;
    const size_t extra = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead > 0xf4 || extra > bytes.length - *at) return REPLACEMENT;
    uint32_t point = lead & (0x3f >> extra);
    for (size_t i = 0; i < extra; i++) {
        const uint8_t next = bytes.data[*at + i];
        if ((next & 0xc0) != 0x80) return REPLACEMENT;
        point = point << 6 | (next & 0x3f);
    }
    *at += extra;
    return point <= 0x10ffff ? point : REPLACEMENT;
}

/* For the caller to free. NULL if the text is ASCII. */
static uint16_t *decode_all(Thread *t, Bytes utf8, size_t *unit_count) {
    BLOCK_IF_LONG(t, utf8.length, 0);
    if (bytes_are_ascii(utf8)) return NULL;
    uint16_t *units = memory_allocate(utf8.length * sizeof *units);
    size_t count = 0;
    for (size_t at = 0; at < utf8.length;) {
        const uint32_t point = decode(utf8, &at);
        if (point > UINT16_MAX) units[count++] = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
        units[count++] = (uint16_t)(point > UINT16_MAX ? 0xdc00 + (point & 0x3ff) : point);
    }
    *unit_count = count;
    return units;
}

Ref string_from_utf8(Thread *t, const char *bytes, size_t length) {
    const Bytes utf8 = {(const uint8_t *)bytes, length};
    size_t count;
    uint16_t *units = decode_all(t, utf8, &count);
    if (!units) return string_from_text(t, (Text){utf8, CODER_LATIN1});
    const Ref string = string_from_utf16(t, units, count);
    BLOCK_IF_LONG(t, count, string);
    free(units);
    return string;
}

static size_t text_length(Text text) { return text.bytes.length >> text.coder; }

static uint16_t text_at(Text text, size_t index) {
    return text.coder == CODER_LATIN1 ? text.bytes.data[index] : ((const uint16_t *)text.bytes.data)[index];
}

int32_t string_length(Ref string) { return (int32_t)text_length(string_text(string)); }
uint16_t string_char_at(Ref string, int32_t index) { return text_at(string_text(string), (size_t)index); }

/* Writes modified UTF-8 (JVMS 4.4.7) and returns its length. */
static size_t encode(Text text, char *utf8) {
    char *out = utf8;
    for (size_t i = 0; i < text_length(text); i++) out = utf8_put_unit(out, text_at(text, i));
    return (size_t)(out - utf8);
}

char *string_to_utf8(Ref string) {
    const Text text = string_text(string);
    char *utf8 = memory_resize(NULL, text_length(text) * MAX_UTF8_PER_UNIT + 1);
    utf8[encode(text, utf8)] = '\0';
    return utf8;
}

static const Symbol *to_symbol(SymbolHolder *holder, Ref string, bool dots_to_slashes) {
    const Text text = string_text(string);
    if (text_length(text) > SYMBOL_MAX_LENGTH) return NULL;
    char short_text[SHORT_TEXT];
    const size_t room = text_length(text) * MAX_UTF8_PER_UNIT;
    char *utf8 = room <= sizeof short_text ? short_text : memory_resize(NULL, room);
    const size_t length = encode(text, utf8);
    for (size_t i = 0; dots_to_slashes && i < length; i++)
        if (utf8[i] == '.') utf8[i] = '/';
    const Symbol *symbol = length <= SYMBOL_MAX_LENGTH ? symbol_intern_for(holder, utf8, length) : NULL;
    if (utf8 != short_text) free(utf8);
    return symbol;
}

const Symbol *string_to_symbol(SymbolHolder *holder, Ref string) { return to_symbol(holder, string, false); }
const Symbol *string_to_internal_name(SymbolHolder *holder, Ref string) { return to_symbol(holder, string, true); }
