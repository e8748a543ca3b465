/* The `diff` command. Only one snapshot can be mapped at a time, so it compares their descriptions. */
#include "commands.h"
#include "contents.h"

typedef struct {
    json_t *origin, *class_path;
    json_t *classes; /* By loader and name, and a count for those that share both. */
    uint64_t checksum;
} Description;

static const char *text_in(const json_t *row, const char *column) {
    return json_string_value(json_object_get(row, column));
}

static void add_class(json_t *classes, json_t *row) {
    for (int twin = 0; row; twin++) {
        char *key = memory_format("%s %s %d", text_in(row, "loader"), text_in(row, "name"), twin);
        if (!json_object_get(classes, key)) {
            json_object_set_new(classes, key, row);
            row = NULL;
        }
        free(key);
    }
}

static Description describe(const char *path) {
    const Contents contents = contents_map(path);
    const Description description = {contents_describe_origin(&contents), contents_describe_class_path(&contents),
                                     json_object(), contents.header.checksum};
    for (size_t i = 0; i < contents.classes.count; i++)
        add_class(description.classes, contents_describe_class(&contents.classes.items[i]));
    free(contents.classes.items);
    return description;
}

static void compare(json_t *rows, json_t *what, json_t *old, json_t *new) {
    if (!json_equal(old, new))
        json_array_append_new(rows, json_pack("{sO sO? sO?}", "what", what, "old", old, "new", new));
    json_decref(what);
}

/* A jar's hash, or else the kind of entry. */
static json_t *entry_at(const Description *description, size_t index) {
    const json_t *entry = json_array_get(description->class_path, index);
    return json_object_get(entry, text_in(entry, "hash") ? "hash" : "kind");
}

static json_t *compare_origins(const Description *old, const Description *new) {
    json_t *rows = json_array(), *value;
    const char *name;
    json_object_foreach(old->origin, name, value)
        compare(rows, json_string(name), value, json_object_get(new->origin, name));
    for (size_t i = 0; entry_at(old, i) || entry_at(new, i); i++)
        compare(rows, json_sprintf("class path entry %zu", i), entry_at(old, i), entry_at(new, i));
    return rows;
}

static bool differ_in(const json_t *old, const json_t *new, const char *column) {
    return !json_equal(json_object_get(old, column), json_object_get(new, column));
}

static const char *change_between(const json_t *old, const json_t *new) {
    if (!old || !new) return old ? "removed" : "added";
    if (differ_in(old, new, "hash")) return "other bytes";
    if (differ_in(old, new, "source")) return "other source";
    return differ_in(old, new, "compiled") ? "other methods compiled" : NULL;
}

static void compare_class(json_t *rows, const json_t *old, const json_t *new) {
    const char *change = change_between(old, new);
    if (change)
        json_array_append_new(rows, json_pack("{ss ss ss}", "change", change, "loader", text_in(old ?: new, "loader"),
                                              "name", text_in(old ?: new, "name")));
}

Answer command_diff(char **operands) {
    const Description old = describe(operands[0]), new = describe(operands[1]);
    json_t *rows = json_array(), *cls;
    const char *key;
    json_object_foreach(old.classes, key, cls) compare_class(rows, cls, json_object_get(new.classes, key));
    json_object_foreach(new.classes, key, cls) {
        if (!json_object_get(old.classes, key)) compare_class(rows, NULL, cls);
    }
    const bool is_same = old.checksum == new.checksum;
    return (Answer){
        json_pack("{sb so so}", "identical", is_same, "origin", compare_origins(&old, &new), "classes", rows),
        !is_same};
}
