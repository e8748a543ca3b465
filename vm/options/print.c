/* Start scripts parse these listings, so the columns are HotSpot's. */
#include "vm/options/flags.h"
#include <inttypes.h>
#include <stdio.h>

/* For the caller to free. */
static char *format_value(const Flag *flag, FlagValue value) {
    if (flag_holds_text(flag)) return memory_format("%s", value.text ? value.text : "");
    switch (flag->type) {
    case FLAG_BOOL: return memory_format("%s", value.number ? "true" : "false");
    case FLAG_DOUBLE: return memory_format("%f", value.real);
    case FLAG_INT:
    case FLAG_INTX: return memory_format("%" PRId64, value.number);
    default: return memory_format("%" PRIu64, (uint64_t)value.number);
    }
}

static void print_row(const Flag *flag, FlagValue value, FlagOrigin origin, FILE *out) {
#define AS_LABEL(name, label, ...) [FLAG_##name] = label,
    static const char *const types[] = {FLAG_TYPES(AS_LABEL)};
    static const char *const kinds[] = {[FLAG_PRODUCT] = "{product}",
                                        [FLAG_MANAGEABLE] = "{manageable}",
                                        [FLAG_DIAGNOSTIC] = "{diagnostic}",
                                        [FLAG_EXPERIMENTAL] = "{experimental}"};
    static const char *const origins[] = {[FLAG_FROM_DEFAULT] = "default",
                                          [FLAG_FROM_COMMAND_LINE] = "command line",
                                          [FLAG_FROM_ENVIRONMENT] = "environment",
                                          [FLAG_FROM_FILE] = "config file",
                                          [FLAG_FROM_IMAGE] = "jimage",
                                          [FLAG_FROM_MANAGEMENT] = "management",
                                          [FLAG_FROM_ATTACH] = "attach",
                                          [FLAG_FROM_ERGONOMICS] = "ergonomic"};
    char *const text = format_value(flag, value);
    char *rest = text;
    for (const char *sign = "=", *line; (line = strsep(&rest, "\n")); sign = "+=")
        fprintf(out, "%9s %-39s %2s %-30s %20s {%s}\n", types[flag->type], flag->name, sign, line, kinds[flag->kind],
                origins[origin]);
    free(text);
}

void flags_print_table(FlagValue (*value_of)(const Flag *flag), FILE *out) {
    const FlagList flags = flags_list();
    fputs("[Global flags]\n", out);
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++)
        if (!flag_missing_unlock(flag))
            print_row(flag, value_of(flag), value_of == flag_default ? FLAG_FROM_DEFAULT : flag_origin(flag->name),
                      out);
    fflush(out);
    free(flags.items);
}

void flag_print_option(const Flag *flag, const char *after, FILE *out) {
    char *const text = format_value(flag, flag_value(flag));
    char *rest = text;
    if (flag->type == FLAG_BOOL)
        fprintf(out, "-XX:%c%s%s", flag_value(flag).number ? '+' : '-', flag->name, after);
    else
        for (const char *line; (line = strsep(&rest, "\n"));) fprintf(out, "-XX:%s=%s%s", flag->name, line, after);
    free(text);
}

void flags_print_changed(FILE *out) {
    const FlagList flags = flags_list();
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++)
        if (flag_origin(flag->name) != FLAG_FROM_DEFAULT) flag_print_option(flag, " ", out);
    fputc('\n', out);
    fflush(out);
    free(flags.items);
}
