#include "matrix.h"
#include "gc_policies.h"
#include "tools/common/request.h"
#include <sys/param.h>

#define POLICIES GC_POLICY_NAMES(",")

const char *const axis_names[AXIS_COUNT] = {"write", "restore", "mode", "stress", "force"};
const char *const step_names[STEP_RESTORE + 1] = {"reference", "write", "restore"};

/* For the policies and the modes, these are also all the valid values. */
static const char *const defaults[AXIS_COUNT] = {POLICIES, POLICIES, "mixed,int,comp", "0,10007",
                                                 "none,move,mark+move"};
static const char forces[] = "none,move,mark,mark+move";

static Words split(const char *list) {
    Words words = {0};
    for (char *rest = memory_format("%s", list); rest;) VEC_PUSH(&words, strsep(&rest, ","));
    return words;
}

void matrix_set(Matrix *matrix, Axis axis, const char *list, const char *origin) {
    const char *const choices = axis == AXIS_FORCE ? forces : defaults[axis];
    const Words given = split(list), valid = split(choices);
    char *subject = memory_format("%s%s", origin, axis_names[axis]);
    Words *values = &matrix->values[axis];
    values->count = 0;
    for (size_t i = 0; i < given.count; i++) {
        const char *value = given.items[i];
        if (axis == AXIS_STRESS)
            value = strcmp(value, "thaw") ? memory_format("%u", parse_number(subject, value, 0)) : value;
        else if (!words_contain(&valid, value))
            stop("%s takes some of %s, not '%s'", subject, choices, value);
        if (words_contain(values, value)) stop("%s has '%s' twice", subject, value);
        VEC_PUSH(values, value);
    }
    free(subject), free(given.items), free(valid.items);
}

static void set_from_line(Matrix *matrix, const char *line, const char *origin) {
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const size_t length = strlen(axis_names[axis]);
        if (strncmp(line, axis_names[axis], length) != 0 || line[length] != '=') continue;
        matrix_set(matrix, axis, line + length + 1, origin);
        return;
    }
    stop("%sexpected write=, restore=, mode=, stress= or force=, not '%s'", origin, line);
}

static void set_from_file(Matrix *matrix, const Job *job) {
    const Words lines = job_read_file(job, "matrix");
    for (size_t i = 0; i < lines.count; i++) {
        char *origin = memory_format("%s/matrix:%zu: ", job->source, i + 1);
        if (*lines.items[i] && *lines.items[i] != '#') set_from_line(matrix, lines.items[i], origin);
        free(origin);
    }
    free(lines.items);
}

Matrix matrix_for_job(const Matrix *chosen, const Job *job) {
    Matrix matrix = {0};
    set_from_file(&matrix, job);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (chosen->values[axis].count) matrix.values[axis] = chosen->values[axis];
        if (!matrix.values[axis].count) matrix.values[axis] = split(defaults[axis]);
    }
    return matrix;
}

static bool has_cell(const Cells *cells, const Cell *cell) {
    for (size_t i = 0; i < cells->count; i++) {
        bool same = cells->items[i].step == cell->step;
        for (Axis axis = 0; same && axis < AXIS_COUNT; axis++)
            same = !strcmp(cells->items[i].values[axis], cell->values[axis]);
        if (same) return true;
    }
    return false;
}

/* Each index wraps around. What means nothing to the cell's policy is taken out, so that such cells are one. */
static void add_restore(Cells *cells, const Matrix *matrix, const size_t indexes[AXIS_COUNT]) {
    Cell cell = {STEP_RESTORE, {0}};
    const char **const values = cell.values;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        values[axis] = matrix->values[axis].items[indexes[axis] % matrix->values[axis].count];
    if (!strcmp(values[AXIS_RESTORE], "nogc")) values[AXIS_STRESS] = "0", values[AXIS_FORCE] = FORCE_NONE;
    if (!strcmp(values[AXIS_RESTORE], "marksweep"))
        values[AXIS_FORCE] = strstr(values[AXIS_FORCE], "move") ? "move" : FORCE_NONE;
    if (!has_cell(cells, &cell)) VEC_PUSH(cells, cell);
}

static void add_all(Cells *cells, const Matrix *matrix, size_t write) {
    for (size_t restore = 0; restore < matrix->values[AXIS_RESTORE].count; restore++)
        for (size_t mode = 0; mode < matrix->values[AXIS_MODE].count; mode++)
            for (size_t stress = 0; stress < matrix->values[AXIS_STRESS].count; stress++)
                for (size_t force = 0; force < matrix->values[AXIS_FORCE].count; force++)
                    add_restore(cells, matrix, (size_t[]){write, restore, mode, stress, force});
}

/* The cells of --quick for one writing policy. The nth cell takes the nth value of each axis, but the next restoring
 * policy, so that it differs from the writing one, and the previous stress, so that the first mode has one. Each
 * further force has a cell of its own, under the first policy and the last stress, which give it collections. */
static void add_diagonal(Cells *cells, const Matrix *matrix, size_t write) {
    const size_t writes = matrix->values[AXIS_WRITE].count, last_stress = matrix->values[AXIS_STRESS].count - 1;
    size_t longest = 0;
    for (Axis axis = 0; axis < AXIS_FORCE; axis++) longest = MAX(longest, matrix->values[axis].count);
    for (size_t i = write; i < longest; i += writes)
        add_restore(cells, matrix, (size_t[]){i, i + 1, i, i + last_stress, 0});
    for (size_t force = 1; force < matrix->values[AXIS_FORCE].count; force++)
        if (force % writes == write) add_restore(cells, matrix, (size_t[]){write, 0, 0, last_stress, force});
}

Cells matrix_cells(const Matrix *matrix, bool quick) {
    Cells cells = {0};
    VEC_PUSH(&cells, (Cell){STEP_REFERENCE, {0}});
    for (size_t write = 0; write < matrix->values[AXIS_WRITE].count; write++) {
        VEC_PUSH(&cells, (Cell){STEP_WRITE, {matrix->values[AXIS_WRITE].items[write]}});
        (quick ? add_diagonal : add_all)(&cells, matrix, write);
    }
    return cells;
}

char *cell_name(const Cell *cell) {
    char *name = memory_format("%s", step_names[cell->step]);
    for (Axis axis = 0; axis < AXIS_COUNT && cell->values[axis]; axis++) {
        char *longer = memory_format("%s %s=%s", name, axis_names[axis], cell->values[axis]);
        free(name);
        name = longer;
    }
    return name;
}
