/* The commands that show one snapshot. */
#include "commands.h"
#include "contents.h"
#include "snapshot/file/file.h"
#include "tools/common/text.h"

static void add_section(json_t *rows, const char *name, uint32_t size) {
    json_array_append_new(rows, json_pack("{ss si}", "section", name, "bytes", size));
}

static json_t *describe_sections(const SnapshotHeader *header) {
    static const char *const names[PART_STATE] = {
        [PART_CLASSES] = "classes",         [PART_NAMES] = "names",       [PART_MEMBERS] = "methods and fields",
        [PART_POOLS] = "constant pools",    [PART_GUARDS] = "guards",     [PART_INDEXES] = "indexes",
        [PART_CODE_TABLES] = "site tables", [PART_BYTECODE] = "bytecode", [PART_SYMBOLS] = "symbols",
        [PART_ATTRIBUTES] = "attributes",   [PART_PROFILES] = "profiles", [PART_CLASS_FILES] = "class files"};
    json_t *rows = json_array();
    for (Part part = 0; part < PART_STATE; part++) add_section(rows, names[part], header->part_sizes[part]);
    add_section(rows, "code", header->images[IMAGE_CODE].size);
    return rows;
}

static json_int_t number_in(const json_t *row, const char *column) {
    return json_integer_value(json_object_get(row, column));
}

static void add_to(json_t *row, const char *column, json_int_t amount) {
    json_object_set_new(row, column, json_integer(number_in(row, column) + amount));
}

static int largest_first(const void *a, const void *b) {
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    const json_int_t excess = number_in(right, "class_bytes") + number_in(right, "code_bytes") -
                              number_in(left, "class_bytes") - number_in(left, "code_bytes");
    return (excess > 0) - (excess < 0);
}

static json_t *describe_packages(const Contents *contents) {
    json_t *by_name = json_object(), *rows = json_array();
    VEC(json_t *) packages = {0};
    for (size_t i = 0; i < contents->classes.count; i++) {
        const Symbol *name = GET(contents->classes.items[i].cls->package);
        json_t *package = json_object_get(by_name, name->text);
        if (!package) {
            package = json_pack("{so}", "package", name->length ? json_name(name) : json_null());
            json_object_set_nocheck(by_name, name->text, package);
            VEC_PUSH(&packages, package);
        }
        json_t *cls = contents_describe_class(&contents->classes.items[i]);
        add_to(package, "classes", 1);
        add_to(package, "class_bytes", number_in(cls, "class_bytes"));
        add_to(package, "code_bytes", number_in(cls, "code_bytes"));
        json_decref(cls);
    }
    if (packages.count) qsort(packages.items, packages.count, sizeof(json_t *), largest_first);
    for (size_t i = 0; i < packages.count; i++) json_array_append_new(rows, packages.items[i]);
    free(packages.items);
    json_decref(by_name);
    return rows;
}

Answer command_info(char **operands) {
    const Contents contents = contents_map(operands[0]);
    const SnapshotHeader *header = &contents.header;
    json_t *facts = contents_describe_origin(&contents);
    add_to(facts, "file_bytes",
           SNAPSHOT_PAGE + header->images[IMAGE_CLASSES].stored_size + header->images[IMAGE_CODE].stored_size);
    add_to(facts, "classes", (json_int_t)contents.classes.count);
    add_to(facts, "compiled_methods", header->roots.code_range_count);
    json_object_set_new(facts, "class_path", contents_describe_class_path(&contents));
    json_object_set_new(facts, "sections", describe_sections(header));
    json_object_set_new(facts, "packages", describe_packages(&contents));
    free(contents.classes.items);
    return (Answer){facts, false};
}

Answer command_classes(char **operands) {
    const Contents contents = contents_map(operands[0]);
    json_t *rows = json_array();
    for (size_t i = 0; i < contents.classes.count; i++)
        json_array_append_new(rows, contents_describe_class(&contents.classes.items[i]));
    free(contents.classes.items);
    return (Answer){json_pack("{so}", "classes", rows), false};
}

Answer command_verify(char **operands) {
    SnapshotHeader header;
    Error error;
    const bool is_valid = snapshot_file_map(operands[0], CHECK_FILE, &header, &error);
    return (Answer){json_pack("{sb so?}", "valid", is_valid, "reason", is_valid ? NULL : json_text(error.message)),
                    !is_valid};
}
