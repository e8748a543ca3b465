/* HotSpotDiagnosticMXBean's view of the -XX flags. */
#include "vm/options/flags.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/natives/file_name.h"

#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

static Ref origin_object(FlagOrigin origin) {
    switch (origin) {
    case FLAG_FROM_DEFAULT: return KNOWN_STATIC(Ref, ORIGIN, "DEFAULT");
    case FLAG_FROM_COMMAND_LINE: return KNOWN_STATIC(Ref, ORIGIN, "VM_CREATION");
    case FLAG_FROM_ENVIRONMENT: return KNOWN_STATIC(Ref, ORIGIN, "ENVIRON_VAR");
    case FLAG_FROM_FILE: return KNOWN_STATIC(Ref, ORIGIN, "CONFIG_FILE");
    case FLAG_FROM_MANAGEMENT: return KNOWN_STATIC(Ref, ORIGIN, "MANAGEMENT");
    case FLAG_FROM_ATTACH: return KNOWN_STATIC(Ref, ORIGIN, "ATTACH_ON_DEMAND");
    case FLAG_FROM_ERGONOMICS: return KNOWN_STATIC(Ref, ORIGIN, "ERGONOMIC");
    default: return KNOWN_STATIC(Ref, ORIGIN, "OTHER");
    }
}

static bool box_flag(Thread *t, const Flag *flag, Ref *box) {
    const FlagValue value = flag_value(flag);
    if (flag_holds_text(flag)) return (*box = string_from_platform(t, value.text ? value.text : ""));
    if (flag->type == FLAG_DOUBLE) return box_value(t, TYPE_DOUBLE, (Value){.d = value.real}, box);
    return box_value(t, flag->type == FLAG_BOOL ? TYPE_BOOLEAN : TYPE_LONG, (Value){.j = value.number}, box);
}

static Ref flag_new(Thread *t, const Flag *flag) {
    Class *origins = KNOWN_CLASS(t, ORIGIN);
    const Ref name = origins && class_initialize(t, origins) ? string_new(t, flag->name) : 0;
    Ref value;
    if (!name || !box_flag(t, flag, &value)) return 0;
    const bool is_writable = flag->kind == FLAG_MANAGEABLE;
    return call_new(t, KNOWN_METHOD(t, FLAG, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZL" ORIGIN ";)V"),
                    ARGS({.ref = name}, {.ref = value}, {.i = is_writable}, {.i = is_writable},
                         {.ref = origin_object(flag_origin(flag->name))}));
}

static bool find_unlocked(Ref name, Flag *flag) {
    char *const text = string_to_utf8(name);
    const bool found = flag_find(text, flag) && !flag_missing_unlock(flag);
    free(text);
    return found;
}

NATIVE_ALIAS(native_nothing, FLAG ".initialize");

NATIVE(flag_count, FLAG ".getInternalFlagCount") {
    const FlagList flags = flags_list();
    result->i = (int32_t)flags.count;
    free(flags.items);
    return true;
}

/* The library asks for one name, or with null for all. */
NATIVE(get_flags, FLAG ".getFlags") {
    const Ref names = args[0].ref, found = args[1].ref;
    Flag named;
    if (names)
        return !find_unlocked(array_ref(names, 0), &named) || set_made_element(found, result->i++, flag_new(t, &named));
    const FlagList flags = flags_list();
    bool made = true;
    for (const Flag *flag = flags.items; made && flag < flags.items + flags.count; flag++)
        made = flag_missing_unlock(flag) || set_made_element(found, result->i++, flag_new(t, flag));
    free(flags.items);
    return made;
}

/* The library has checked that the flag is writable, and chosen the value's type by the flag's. */
static bool set_flag(Thread *t, Ref name, FlagValue value) {
    Flag flag;
    Error error;
    if (!find_unlocked(name, &flag)) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Flag does not exist.");
    return flag_set(&flag, value, FLAG_FROM_MANAGEMENT, &error) ||
           throw_new(t, EXC_ILLEGAL_ARGUMENT, "%s", error.message);
}

NATIVE(set_boolean_flag, FLAG ".setBooleanValue") { return set_flag(t, args[0].ref, (FlagValue){.number = args[1].i}); }
NATIVE(set_double_flag, FLAG ".setDoubleValue") { return set_flag(t, args[0].ref, (FlagValue){.real = args[1].d}); }

/* No manageable number may be negative. */
NATIVE(set_long_flag, FLAG ".setLongValue") {
    if (args[1].j < 0) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "%ld is outside the allowed range", args[1].j);
    return set_flag(t, args[0].ref, (FlagValue){.number = args[1].j});
}

/* The text gets the encoding that it would have had on the command line. The flag keeps it. */
NATIVE(set_string_flag, FLAG ".setStringValue") {
    return set_flag(t, args[0].ref, (FlagValue){.text = file_name_of(args[1].ref)});
}
