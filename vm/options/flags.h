/* HotSpot's -XX flags, for the release that runs. A flag that Thaw honours is a view of a member of vm_options, and a
 * few state a fact about Thaw. The others steer what Thaw lacks: they only keep the value that they were given, and are
 * false, zero or empty until then. Any thread may call in. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include <stdio.h>

#define FLAG_TYPES(X) /* name, HotSpot's name, least and greatest number */ \
    X(BOOL, "bool", 0, 1)                                                   \
    X(INT, "int", INT32_MIN, INT32_MAX)                                     \
    X(UINT, "uint", 0, UINT32_MAX)                                          \
    X(INTX, "intx", INT64_MIN, INT64_MAX)                                   \
    X(UINTX, "uintx", 0, UINT64_MAX)                                        \
    X(UINT64_T, "uint64_t", 0, UINT64_MAX)                                  \
    X(SIZE_T, "size_t", 0, UINT64_MAX)                                      \
    X(DOUBLE, "double", 0, 0)                                               \
    X(CCSTR, "ccstr", 0, 0)                                                 \
    X(CCSTRLIST, "ccstrlist", 0, 0) /* Each use adds a line. */

#define AS_FLAG_TYPE(name, ...) FLAG_##name,
typedef enum { FLAG_TYPES(AS_FLAG_TYPE) } FlagType;
typedef enum { FLAG_PRODUCT, FLAG_MANAGEABLE, FLAG_DIAGNOSTIC, FLAG_EXPERIMENTAL } FlagKind;
typedef enum { FLAG_CURRENT, FLAG_DEPRECATED, FLAG_OBSOLETE } FlagStanding;

typedef enum {
    FLAG_FROM_DEFAULT,
    FLAG_FROM_COMMAND_LINE,
    FLAG_FROM_ENVIRONMENT,
    FLAG_FROM_FILE, /* That of -XX:Flags. */
    FLAG_FROM_IMAGE,
    FLAG_FROM_MANAGEMENT,
    FLAG_FROM_ATTACH,
    FLAG_FROM_ERGONOMICS,
} FlagOrigin;

enum { FLAG_NAME_SIZE = 64 };

typedef struct {
    char name[FLAG_NAME_SIZE];
    FlagType type;
    FlagKind kind;
} Flag;
typedef VEC(Flag) FlagList;

typedef union {
    int64_t number; /* Also a bool, and the bits of an unsigned number. */
    double real;
    const char *text; /* Lives as long as the process. May be NULL. */
} FlagValue;

static inline bool flag_holds_text(const Flag *flag) {
    return flag->type == FLAG_CCSTR || flag->type == FLAG_CCSTRLIST;
}

bool flag_find(const char *name, Flag *flag);
/* In the order of their names. The caller frees the items. */
FlagList flags_list(void);
/* flag_find knows no obsolete flag. `since` gets the version, unless the flag is current. */
FlagStanding flag_standing(const char *name, const char **since);
/* The flag that must be on for `flag` to be used or shown, if it is still off; else NULL. */
const char *flag_missing_unlock(const Flag *flag);

FlagValue flag_value(const Flag *flag);
FlagValue flag_default(const Flag *flag);
FlagOrigin flag_origin(const char *name);
/* For flags that have no member in vm_options. They are false or NULL until they are set. */
bool flag_is_on(const char *name);
const char *flag_given_text(const char *name);

/* For any type but bool. False if `text` is no value of the type. */
bool flag_parse(const Flag *flag, const char *text, FlagValue *value);
/* A count in decimal or hexadecimal, with an optional k, m, g or t. */
bool flag_parse_size(const char *text, size_t *size);
/* Fails if Thaw honours the flag and the value is outside its range. */
bool flag_set(const Flag *flag, FlagValue value, FlagOrigin origin, Error *error);
/* Records that the member behind the flag was set by other means. */
void flag_note_origin(const char *name, FlagOrigin origin);

/* Print in the forms of -XX:+PrintFlagsFinal or Initial, and of -XX:+PrintCommandLineFlags. */
void flags_print_table(FlagValue (*value_of)(const Flag *flag), FILE *out);
void flags_print_changed(FILE *out);
/* Prints the option that would give the flag its value, and then `after`. */
void flag_print_option(const Flag *flag, const char *after, FILE *out);
