#include "vm/jdk/substitutions/substitutions.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/compiler/expansions.h"
#include "vm/core/classes/redefine.h"
#include "vm/core/objects/object.h"
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/jdk/management/flight_recorder.h"
#include "vm/jdk/natives/replacements.h"
#include "vm/jdk/reflect/accessors.h"
#include "vm/jdk/substitutions/body_hash.h"
#include "vm/jdk/substitutions/class_path_search.h"
#include "vm/jdk/substitutions/module_resources.h"
#include "vm/jdk/substitutions/name_filter.h"
#include "vm/jdk/substitutions/nested_jars.h"
#include <stdio.h>

/* The table is read twice, as every start needs the functions but a restored one never the names. A class takes an
 * index too. */

#define TOTAL(intrinsic) .function = intrinsic, .kind = INTRINSIC_TOTAL,
#define CHECKED(intrinsic) .function = intrinsic, .kind = INTRINSIC_CHECKED,
#define PARTIAL(intrinsic) .function = intrinsic, .kind = INTRINSIC_PARTIAL,
#define REPLACED(native) .function = native, .kind = SUBSTITUTE_NATIVE,
#define EXPANDED(name) .expansion = EXPAND_##name,
#define BYPASSED .kind = SUBSTITUTE_NO_FUNCTION,
#define BOOTSTRAP BYPASSED.is_bootstrap = true,

const Substitute substitutes[MAX_SUBSTITUTES] = {
    [SUBSTITUTE_FREM] = {TOTAL(math_float_remainder)},
    [SUBSTITUTE_DREM] = {TOTAL(math_double_remainder)},
#define CLASS(name) {0},
#define ROW(name, descriptor, substitute, ...) {substitute},
#include "vm/jdk/substitutions/table.def"
#undef CLASS
#undef ROW
};

enum { MAX_BODIES = 6 };

typedef struct {
    size_t class_name_length; /* 0 in the row of a method, which belongs to the class before it. */
    const char *name, *descriptor, *helpers;
    uint32_t bodies[MAX_BODIES];
} Row;

static const Row rows[] = {
    [SUBSTITUTE_DREM] = {0},
#define CLASS(class_name) {.class_name_length = sizeof(class_name) - 1, .name = class_name},
#define ROW(name, descriptor, substitute, helpers, ...) {0, name, descriptor, helpers, {__VA_ARGS__}},
#include "vm/jdk/substitutions/table.def"
};

#define FOR_METHOD_ROWS(row, heading) \
    for (const Row *row = (heading) + 1; row < rows + COUNT_OF(rows) && !row->class_name_length; row++)

typedef struct {
    const Method *method; /* NULL if the class has no such method. */
    uint32_t hash;
    bool is_reviewed;
} Match;

static Match match_row(Drafts *drafts, const Class *draft, const Row *row) {
    Match match = {.method = class_declared_method(draft, symbol_of_for(&drafts->symbols, row->name),
                                                   symbol_of_for(&drafts->symbols, row->descriptor))};
    if (!match.method) return match;
    match.hash = row->bodies[0] == ANY_BODY ? ANY_BODY : body_hash(drafts, draft, match.method, row->helpers);
    for (size_t i = 0; i < MAX_BODIES; i++) match.is_reviewed |= row->bodies[i] == match.hash;
    return match;
}

static VEC(const Row *) withdrawn_rows; /* Changes only while the world is stopped. */

static bool is_withdrawn(const Row *row) {
    for (size_t i = 0; i < withdrawn_rows.count; i++)
        if (withdrawn_rows.items[i] == row) return true;
    return false;
}

static void mark(Method *method, const Row *row) {
    const SubstituteKind kind = substitutes[row - rows].kind;
    method->substitute = (uint16_t)(row - rows);
    method->flags |= METHOD_SUBSTITUTED;
    if (kind == SUBSTITUTE_NO_FUNCTION || kind == SUBSTITUTE_NATIVE) return;
    ASSERT(method->arg_count <= MAX_INTRINSIC_ARGUMENTS, "the intrinsic for %s has too many arguments", row->name);
    method->flags |= METHOD_HAS_INTRINSIC;
}

/* Bytecode moves only when all the hashes have been taken. */
static void attach_rows(Class *draft, const Row *heading) {
    Drafts drafts = {0};
    FOR_METHOD_ROWS(row, heading) {
        const Match match = match_row(&drafts, draft, row);
        if (match.is_reviewed && !is_withdrawn(row)) mark((Method *)match.method, row);
    }
    drafts_release(&drafts);
    for (size_t i = 0; i < draft->method_count; i++)
        if (method_substitute(&GET(draft->methods)[i]).kind == SUBSTITUTE_NATIVE) replacement_attach(draft, i);
}

void substitutions_attach(Class *draft) {
    const Symbol *name = GET(draft->name);
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->class_name_length == name->length && !strcmp(row->name, name->text)) return attach_rows(draft, row);
}

static bool is_still_reviewed(Drafts *drafts, const Row *heading, const Row *row) {
    const Class *draft = is_withdrawn(row) ? NULL : drafts_find(drafts, symbol_of_for(&drafts->symbols, heading->name));
    return draft && match_row(drafts, draft, row).is_reviewed;
}

static void reconsider_row(Drafts *drafts, const Row *heading, const Row *row) {
    const Class *owner = loader_find(loader_boot(), symbol_of_for(&drafts->symbols, heading->name));
    Method *method = owner ? class_declared_method(owner, symbol_of_for(&drafts->symbols, row->name),
                                                   symbol_of_for(&drafts->symbols, row->descriptor))
                           : NULL;
    if (!method || method->kind != METHOD_BYTECODE || method->substitute != row - rows) return;
    redefine_use_intrinsic(method, is_still_reviewed(drafts, heading, row));
}

static void reconsider(const Class *cls, bool withdraws) {
    if (nested_jars_involve(cls)) name_filter_turn_off();
    if (GET(cls->loader) != loader_boot()) return;
    Drafts drafts = {0};
    for (const Row *heading = rows; heading < rows + COUNT_OF(rows); heading++) {
        if (!heading->class_name_length) continue;
        FOR_METHOD_ROWS(row, heading) {
            if (!body_hash_may_cover(heading->name, row->helpers, class_name(cls))) continue;
            const Substitute *substitute = &substitutes[row - rows];
            if (substitute->function == class_path_search || substitute->function == nested_jar_search)
                name_filter_turn_off();
            /* Tracing agents change every loader's loadClass, which is no reason. */
            if (substitute->function == module_resources_search && !is_still_reviewed(&drafts, heading, row))
                module_resources_turn_off();
            const bool gives_way = substitute->kind != SUBSTITUTE_NATIVE &&
                                   (substitute->function || substitute->expansion || substitute->is_bootstrap);
            if (!gives_way || row->bodies[0] == NATIVE_BODY || is_withdrawn(row)) continue;
            if (withdraws) VEC_PUSH(&withdrawn_rows, row);
            reconsider_row(&drafts, heading, row);
        }
    }
    drafts_release(&drafts);
}

void substitutions_review(const Class *cls) { reconsider(cls, false); }
void substitutions_withdraw(const Class *cls) { reconsider(cls, true); }

ClassNames substitutions_classes_of(const Method *method) {
    Drafts drafts = {0};
    const Class *draft = drafts_find(&drafts, GET(GET(method->owner)->name));
    if (draft) match_row(&drafts, draft, &rows[method->substitute]);
    ClassNames names = {0};
    for (size_t i = 0; i < drafts.classes.count; i++) VEC_PUSH(&names, symbol_of(class_name(drafts.classes.items[i])));
    drafts_release(&drafts);
    return names;
}

static void report_class(const Row *heading) {
    Drafts drafts = {0};
    const Class *draft = drafts_find(&drafts, symbol_of_for(&drafts.symbols, heading->name));
    FOR_METHOD_ROWS(row, heading) {
        const Match match = draft ? match_row(&drafts, draft, row) : (Match){0};
        const char *verdict = match.is_reviewed ? "attached" : match.method ? "unknown" : "absent";
        char hash[sizeof "0x12345678"];
        snprintf(hash, sizeof hash, "0x%08x", match.hash);
        const char *body = match.hash > ANY_BODY ? hash : (const char *[]){"-", "NATIVE_BODY", "ANY_BODY"}[match.hash];
        printf("[substitutions] %-8s %-11s %s.%s%s\n", verdict, body, heading->name, row->name, row->descriptor);
    }
    drafts_release(&drafts);
}

void substitutions_report(void) {
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->class_name_length) report_class(row);
    fflush(stdout);
}
