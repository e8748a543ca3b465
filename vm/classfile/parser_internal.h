/* What the files of the parser share. Every function that returns bool gives false with the error set. */
#pragma once
#include "vm/classfile/parser.h"
#include "vm/classfile/reader.h"

/* A value that may occur only once in a table. */
typedef struct {
    uint64_t high, low;
} UniqueKey;
typedef VEC(UniqueKey) UniqueKeys;

typedef enum {
    IN_CLASS = 1,
    IN_FIELD = 2,
    IN_STATIC_FIELD = 4,
    IN_METHOD = 8,
    IN_CODE = 16,
    IN_COMPONENT = 32
} AttributePlace;

typedef struct {
    int kind; /* A row of the table in parse_attributes.c. */
    AttributePlace place;
    uint32_t length; /* As declared: its reader may find otherwise. */
} AttributeHeader;

typedef struct {
    Reader in;
    AttributeHeader attribute; /* The innermost that is being read. */
    const ParseOptions *options;
    Class *cls;
    Error *error;
    Field *field; /* The member whose attributes are being read. */
    Method *method;
    MethodBody *body;
    uint32_t bootstraps_needed;              /* One more than the highest bootstrap method that the pool names. */
    uint8_t module_tag;                      /* A tag in the pool that only a module descriptor may have, or 0. */
    UniqueKeys keys;                         /* Of the table that is being read. */
    UniqueKeys variables, generic_variables; /* Of the code that is being read. */
} Parser;

/* parser.c */
const char *parser_class_name(const Parser *p);
/* A ClassFormatError. If the data ran out, that is reported instead, as the cause of whatever looked wrong. */
bool parser_fail(Parser *p, const char *format, ...) PRINTF_LIKE(2) __attribute__((cold));
/* The same, ending in " in class file NAME". */
#define PARSER_REJECT(p, format, ...) parser_fail(p, format " in class file %s", ##__VA_ARGS__, parser_class_name(p))
static inline bool parser_check_overrun(Parser *p) { return !p->in.overrun || parser_fail(p, "Truncated class file"); }
/* Whether `count` items of at least `size` bytes can follow. Keeps a tiny file from claiming much class space. */
bool parser_expect(Parser *p, size_t count, size_t size);
/* Sorts the keys, and gives one that occurs twice, or NULL. */
const UniqueKey *unique_keys_duplicate(UniqueKeys *keys);
bool unique_keys_contain(const UniqueKeys *sorted, const UniqueKey *key);

static inline bool parser_since(const Parser *p, int major_version) { return p->cls->major_version >= major_version; }
static inline bool parser_has(const Parser *p, uint16_t index, PoolTag tag) {
    return index < p->cls->pool_count && pool_tag(p->cls, index) == tag;
}
static inline void *parser_allocate(const Parser *p, size_t count, size_t size) {
    void *block = segment_allocate(p->options->segments, count * size);
    if (p->options->blocks) segment_note_block(p->options->blocks, block, count * size);
    return block;
}
/* Reads the index of a constant with that tag. Gives 0 with an error, whose `format` takes the index. */
#define PARSER_READ_INDEX(p, tag, format, ...)                                                                  \
    ({                                                                                                          \
        const uint16_t index_ = reader_u2(&(p)->in);                                                            \
        (uint16_t)(parser_has(p, index_, tag) ? index_ : (PARSER_REJECT(p, format, index_, ##__VA_ARGS__), 0)); \
    })
/* The same, giving the text of a Utf8 or the name of a Class, or NULL. */
#define PARSER_READ_SYMBOL(p, ...)                                \
    ({                                                            \
        const uint16_t read_ = PARSER_READ_INDEX(p, __VA_ARGS__); \
        read_ ? pool_symbol((p)->cls, read_) : NULL;              \
    })

/* parse_pool.c */
bool parse_pool(Parser *p);

/* parse_names.c: these accept anything from a trusted class. */
bool check_utf8(Parser *p, Bytes text);
bool check_class_name(Parser *p, const Symbol *name);
bool check_field_name_and_type(Parser *p, const Symbol *name, const Symbol *descriptor);
bool check_field_name(Parser *p, const Symbol *name);
bool check_method_name(Parser *p, const Symbol *name);
bool check_initializer_type(Parser *p, const Symbol *name, const Symbol *descriptor);
bool check_method_descriptor(Parser *p, const Symbol *name, const Symbol *descriptor);

/* parse_members.c. The first also drops the bits that mean nothing. */
bool check_class_modifiers(Parser *p, uint16_t *access, unsigned member_access);
bool parse_fields(Parser *p);
bool parse_methods(Parser *p);

/* parse_attributes.c */
/* Reads a counted table of attributes. If `kept` is not NULL, it gets those that the VM reads later. */
bool parse_attributes(Parser *p, AttributePlace place, AttributesLink *kept);
/* Whether the attribute that is being read has declared this length. */
bool attribute_has_length(Parser *p, size_t length);

/* parse_code.c: each reads the body of one attribute. */
bool parse_code(Parser *p);
bool parse_line_numbers(Parser *p);
bool parse_local_variables(Parser *p);
bool parse_local_variable_types(Parser *p);
