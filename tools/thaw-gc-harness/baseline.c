#include "baseline.h"
#include "tools/common/text.h"
#include <inttypes.h>

#define FORMAT "thaw-gc-harness"
enum { VERSION = 2, FIRST_VERSION_WITH_FORCE = 2 };

/* Growth that scheduling alone can cause, however small the figure. */
static const uint64_t noise[FIGURE_COUNT] = {2, 50000, 20000, 1024};

static json_t *result_json(const Result *result) {
    json_t *cell = json_pack("{so ss}", "job", json_text(result->job->name), "step", step_names[result->cell.step]);
    for (Axis axis = 0; axis < AXIS_COUNT && result->cell.values[axis]; axis++)
        json_object_set_new(cell, axis_names[axis], json_string(result->cell.values[axis]));
    json_object_update_new(cell, json_pack("{ss sI so* so* so*}", "state", state_names[result->state], "runs",
                                           (json_int_t)result->runs, "problem", json_text(result->problem), "stderr",
                                           json_text(result->errors), "reproduce", json_text(result->reproduction)));
    for (Figure figure = 0; figure < FIGURE_COUNT && result_has_figures(result); figure++)
        json_object_set_new(cell, figure_names[figure], json_integer((json_int_t)result->figures[figure]));
    return cell;
}

void baseline_save(const Settings *settings, const Results *results) {
    json_t *cells = json_array();
    for (size_t i = 0; i < results->count; i++) json_array_append_new(cells, result_json(&results->items[i]));
    json_save(
        json_pack("{ss si sb so}", "format", FORMAT, "version", VERSION, "verify", settings->verify, "cells", cells),
        settings->request.json_path);
}

static char *key_of(const char *job_name, const Cell *cell) {
    char *job = text_as_utf8(job_name), *name = cell_name(cell), *key = memory_format("%s %s", job, name);
    free(job), free(name);
    return key;
}

typedef struct {
    const char *path;
    json_int_t version;
    size_t number;
    json_t *object;
} SavedCell;

static _Noreturn void refuse_field(const SavedCell *saved, const char *name, const char *wanted) {
    stop("baseline %s is damaged: cell %zu has no \"%s\" that is %s", saved->path, saved->number, name, wanted);
}

static const char *read_string(const SavedCell *saved, const char *name) {
    const char *value = json_string_value(json_object_get(saved->object, name));
    if (!value) refuse_field(saved, name, "a string");
    return value;
}

static size_t read_choice(const SavedCell *saved, const char *name, const char *const *choices, size_t count) {
    const char *value = read_string(saved, name);
    for (size_t i = 0; i < count; i++)
        if (!strcmp(choices[i], value)) return i;
    refuse_field(saved, name, "a known one");
}

static void add_saved(Baseline *baseline, const SavedCell *saved) {
    static const Axis axis_counts[] = {[STEP_WRITE] = 1, [STEP_RESTORE] = AXIS_COUNT};
    Result result = {.cell.step = read_choice(saved, "step", step_names, COUNT_OF(step_names)),
                     .state = read_choice(saved, "state", state_names, CELL_STATE_COUNT)};
    for (Axis axis = 0; axis < axis_counts[result.cell.step]; axis++)
        result.cell.values[axis] = axis == AXIS_FORCE && saved->version < FIRST_VERSION_WITH_FORCE
                                       ? FORCE_NONE
                                       : read_string(saved, axis_names[axis]);
    char *key = key_of(read_string(saved, "job"), &result.cell);
    if (json_object_get(baseline->figures, key)) stop("baseline %s is damaged: it has '%s' twice", saved->path, key);
    for (Figure figure = 0; figure < FIGURE_COUNT && result_has_figures(&result); figure++) {
        const json_t *value = json_object_get(saved->object, figure_names[figure]);
        if (!json_is_integer(value) || json_integer_value(value) < 0)
            refuse_field(saved, figure_names[figure], "a whole number");
    }
    if (result_has_figures(&result)) json_object_set(baseline->figures, key, saved->object);
    free(key);
}

/* The version is judged first, since a later one may lay out the rest in another way. */
static json_t *read_document(const char *path) {
    json_error_t error;
    json_t *document = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!document && json_error_code(&error) == json_error_cannot_open_file) stop("baseline: %s", error.text);
    if (!document) stop("baseline %s is damaged: line %d: %s", path, error.line, error.text);
    const char *format = json_string_value(json_object_get(document, "format"));
    if (!format || strcmp(format, FORMAT) != 0) stop("%s is no baseline: its \"format\" is not \"" FORMAT "\"", path);
    const json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (version < 1) stop("baseline %s is damaged: it has no \"version\" that is a positive number", path);
    if (version > VERSION)
        stop("baseline %s has version %lld, and this release reads up to %d", path, version, VERSION);
    return document;
}

Baseline baseline_load(const Settings *settings) {
    const char *path = settings->baseline_path;
    json_t *document = read_document(path), *cells;
    json_error_t error;
    int verify;
    if (json_unpack_ex(document, &error, 0, "{sb so}", "verify", &verify, "cells", &cells))
        stop("baseline %s is damaged: \"verify\" or \"cells\": %s", path, error.text);
    if (!json_array_size(cells)) stop("baseline %s is damaged: it has no list of cells", path);
    Baseline baseline = {.figures = json_object()};
    const json_int_t version = json_integer_value(json_object_get(document, "version"));
    for (size_t i = 0; i < json_array_size(cells); i++)
        add_saved(&baseline, &(SavedCell){path, version, i + 1, json_array_get(cells, i)});
    if (verify != settings->verify)
        stop("baseline %s was saved %s --no-verify, so its pauses cannot be compared", path,
             verify ? "without" : "with");
    json_decref(document);
    return baseline;
}

static void add_regression(Result *result, Figure figure, uint64_t before) {
    char *earlier = result->problem;
    result->state = CELL_REGRESSED;
    result->problem = memory_format("%s%s%s grew from %" PRIu64 " to %" PRIu64, earlier ?: "", earlier ? "; " : "",
                                    figure_names[figure], before, result->figures[figure]);
    free(earlier);
}

void baseline_judge(Baseline *baseline, unsigned tolerance, Result *result) {
    if (!baseline->figures || result->state != CELL_PASSED) return;
    char *key = key_of(result->job->name, &result->cell);
    const json_t *saved = json_object_get(baseline->figures, key);
    free(key);
    ++*(saved ? &baseline->compared : &baseline->absent);
    for (Figure figure = 0; saved && figure < FIGURE_COUNT; figure++) {
        const uint64_t before = (uint64_t)json_integer_value(json_object_get(saved, figure_names[figure]));
        if ((double)result->figures[figure] > (double)before * (1 + tolerance / 100.0) + (double)noise[figure])
            add_regression(result, figure, before);
    }
}
