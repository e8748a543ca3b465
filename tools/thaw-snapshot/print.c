#include "print.h"
#include "base/memory.h"

enum { MOST_LISTED = 3, WIDEST_COLUMN = 72 };

void print_as_json(json_t *facts) {
    json_dumpf(facts, stdout, JSON_INDENT(2));
    putchar('\n');
}

/* These give text for the caller to free. */
static char *plain_text(const json_t *value) {
    if (json_is_integer(value)) return memory_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_boolean(value)) return memory_format("%s", json_is_true(value) ? "yes" : "no");
    return memory_format("%s", json_string_value(value) ?: "-");
}

static char *text_of(const json_t *value) {
    const size_t count = json_array_size(value);
    if (!count) return plain_text(value);
    char *text = plain_text(json_array_get(value, 0));
    for (size_t i = 1; i < count && i <= MOST_LISTED; i++) {
        char *longer = i < MOST_LISTED ? memory_format("%s, %s", text, json_string_value(json_array_get(value, i)))
                                       : memory_format("%s and %zu more", text, count - i);
        free(text);
        text = longer;
    }
    return text;
}

static int width_of(json_t *rows, const char *column) {
    size_t width = strlen(column);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        char *text = text_of(json_object_get(json_array_get(rows, i), column));
        if (strlen(text) > width) width = strlen(text);
        free(text);
    }
    return width < WIDEST_COLUMN ? (int)width : WIDEST_COLUMN;
}

/* Numbers are set to the right. */
static void print_row(json_t *row, const int *widths, bool as_heading) {
    const char *column;
    json_t *value;
    size_t index = 0;
    json_object_foreach(row, column, value) {
        char *text = text_of(value);
        const int width = widths[index++];
        printf("  %*s",
               json_is_integer(value)          ? width
               : index < json_object_size(row) ? -width
                                               : 0,
               as_heading ? column : text);
        free(text);
    }
    putchar('\n');
}

static void print_table(json_t *rows) {
    json_t *first = json_array_get(rows, 0), *value;
    VEC(int) widths = {0};
    const char *column;
    json_object_foreach(first, column, value) VEC_PUSH(&widths, width_of(rows, column));
    if (!widths.count) return;
    print_row(first, widths.items, true);
    for (size_t i = 0; i < json_array_size(rows); i++) print_row(json_array_get(rows, i), widths.items, false);
    free(widths.items);
}

void print_as_text(json_t *facts) {
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value) {
        if (json_is_object(json_array_get(value, 0))) {
            printf("%s:\n", name);
            print_table(value);
        } else if (!json_is_null(value) && (!json_is_array(value) || json_array_size(value))) {
            char *text = text_of(value);
            printf("%s: %s\n", name, text);
            free(text);
        }
    }
}
