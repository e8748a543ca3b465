#include "job.h"
#include "text.h"
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { SHOWN_ERROR_LINES = 20, SHOWN_LINE_SIZE = 512, OPEN_FOLDERS = 16 };

static struct { char *root, *work, *out, *stdout_path, *stderr_path; } scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(const char *path) { nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

static bool keeps_scratch;

void job_keep_scratch(void) { keeps_scratch = true; }

static void remove_scratch(void) {
    if (!keeps_scratch) remove_tree(scratch.root);
}

static void make_empty_folder(const char *path) {
    remove_tree(path);
    if (mkdir(path, 0700)) stop("cannot create %s: %m", path);
}

char *job_scratch_path(const char *name) { return memory_format("%s/%s", scratch.root, name); }

static void create_scratch(void) {
    char *pattern = memory_format("%s/%s.XXXXXX", getenv("TMPDIR") ?: "/tmp", program_invocation_short_name);
    if (!mkdtemp(pattern) || !(scratch.root = realpath(pattern, NULL))) stop("cannot create %s: %m", pattern);
    free(pattern);
    atexit(remove_scratch);
    scratch.work = job_scratch_path("work");
    scratch.out = job_scratch_path("work/out");
    scratch.stdout_path = job_scratch_path("stdout");
    scratch.stderr_path = job_scratch_path("stderr");
}

Words job_read_file(const Job *job, const char *name) {
    if (!job->source) return (Words){0};
    char *path = memory_format("%s/%s", job->source, name);
    const Words lines = words_read(path);
    free(path);
    return lines;
}

Job job_from_workload(const char *folder) {
    const char *source = realpath(folder, NULL);
    if (!source) stop("no workload %s: %m", folder);
    Job job = {.name = basename(source), .source = source};
    job.train_arguments = job_read_file(&job, "train.args");
    job.run_arguments = job_read_file(&job, "run.args");
    job.unchecked = job_read_file(&job, "unchecked");
    if (!job.run_arguments.count) stop("%s/run.args is missing or empty", folder);
    if (!job.train_arguments.count) job.train_arguments = job.run_arguments;
    return job;
}

static Usage run_in(const char *folder, Words words, const char *awaited_line) {
    return process_run((Command){words, folder, scratch.stdout_path, scratch.stderr_path, awaited_line});
}

/* A step of a workload's preparation, which has to succeed. */
static void run_step(const Job *job, const char *const *list, const char *const *more) {
    Words words = {0};
    words_add_list(&words, list);
    words_add_list(&words, more);
    if (run_in(scratch.work, words, NULL).status == 0) return;
    job_show_errors();
    stop("%s: %s failed; are the packages in %s/packages installed?", job->name, list[0], job->source);
}

static const char *class_path_of(const Words *arguments) {
    for (size_t i = 0; i + 1 < arguments->count; i++)
        if (!strcmp(arguments->items[i], "-cp")) return arguments->items[i + 1];
    return ".";
}

#define SHORT_RUN "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"

static void build_driver(const Job *job, const char *jdk) {
    char *pattern = memory_format("%s/src/*.java", scratch.work);
    char *javac = memory_format("%s/bin/javac", jdk), *jar = memory_format("%s/bin/jar", jdk);
    glob_t sources;
    if (!glob(pattern, 0, NULL, &sources)) {
        const char *class_path = class_path_of(&job->run_arguments);
        run_step(job,
                 (const char *[]){javac, SHORT_RUN, "--release", "17", "-cp", class_path, "-d", "../classes", NULL},
                 (const char *const *)sources.gl_pathv);
        run_step(job, (const char *[]){jar, SHORT_RUN, "cf", "app.jar", "-C", "../classes", ".", NULL}, NULL);
    }
    globfree(&sources);
    free(pattern), free(javac), free(jar);
}

static void build_natives(const Job *job, const char *jdk) {
    char *pattern = memory_format("%s/src/*.c", scratch.work);
    char *headers = memory_format("-I%s/include", jdk), *system_headers = memory_format("%s/linux", headers);
    glob_t sources;
    if (!glob(pattern, 0, NULL, &sources))
        run_step(job,
                 (const char *[]){"gcc", "-O1", "-shared", "-fPIC", headers, system_headers, "-o", "libapp.so", NULL},
                 (const char *const *)sources.gl_pathv);
    globfree(&sources);
    free(pattern), free(headers), free(system_headers);
}

void job_prepare(const Job *job, const char *jdk) {
    if (!scratch.root) create_scratch();
    make_empty_folder(scratch.root);
    if (!job->source) return;
    make_empty_folder(scratch.work);
    run_step(job, (const char *[]){"cp", "-RLT", "--no-preserve=mode", job->source, ".", NULL}, NULL);
    build_driver(job, jdk);
    build_natives(job, jdk);
}

static FILE *open_output(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) stop("cannot read %s: %m", path);
    return file;
}

static void add_output(Outcome *outcome, const char *name, const char *path) {
    FILE *file = open_output(path);
    char block[16384];
    uint64_t hash = 0;
    for (size_t length; (length = fread(block, 1, sizeof block, file));) hash = XXH64(block, length, hash);
    fclose(file);
    VEC_PUSH(&outcome->outputs, (Output){memory_format("%s", name), hash});
}

static bool is_checked(const Job *job, const char *name) {
    for (size_t i = 0; i < job->unchecked.count; i++)
        if (!fnmatch(job->unchecked.items[i], name, 0)) return false;
    return true;
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static void add_written_files(const Job *job, Outcome *outcome) {
    FTS *tree = fts_open((char *[]){scratch.out, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!tree) stop("cannot list %s: %m", scratch.out);
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        const char *name = entry->fts_path + strlen(scratch.work) + 1;
        if (entry->fts_info == FTS_F && is_checked(job, name)) add_output(outcome, name, entry->fts_path);
    }
    fts_close(tree);
}

Outcome job_run(const Job *job, Words vm, const Words *arguments) {
    if (job->source) make_empty_folder(scratch.out);
    words_append(&vm, arguments);
    Outcome outcome = {.usage = run_in(job->source ? scratch.work : ".", vm, job->response_line)};
    add_output(&outcome, "stdout", scratch.stdout_path);
    if (job->source) add_written_files(job, &outcome);
    return outcome;
}

FILE *job_open_errors(void) { return open_output(scratch.stderr_path); }

size_t job_count_lines(const char *text) {
    FILE *file = open_output(scratch.stdout_path);
    char *line = NULL;
    size_t count = 0;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;) count += strstr(line, text) != NULL;
    free(line);
    fclose(file);
    return count;
}

char *job_errors(void) {
    FILE *file = open_output(scratch.stderr_path);
    char line[SHOWN_LINE_SIZE];
    char *text = memory_allocate(SHOWN_ERROR_LINES * sizeof line), *end = text;
    for (int i = 0; i < SHOWN_ERROR_LINES && fgets(line, sizeof line, file); i++) end = stpcpy(end, line);
    fclose(file);
    return text;
}

void job_show_errors(void) {
    char *errors = job_errors();
    text_print_indented(stderr, errors);
    free(errors);
}

char *outcome_difference(const Outcome *expected, const Outcome *actual) {
    if (actual->usage.timed_out) return memory_format("stopped at the time limit");
    if (actual->usage.status != expected->usage.status)
        return memory_format("exit status %d, not %d", actual->usage.status, expected->usage.status);
    if (actual->outputs.count != expected->outputs.count)
        return memory_format("%zu files written, not %zu", actual->outputs.count - 1, expected->outputs.count - 1);
    for (size_t i = 0; i < expected->outputs.count; i++) {
        const Output *wanted = &expected->outputs.items[i], *got = &actual->outputs.items[i];
        if (strcmp(wanted->name, got->name) != 0 || wanted->hash != got->hash)
            return memory_format("%s differs", wanted->name);
    }
    return NULL;
}

void outcome_release(Outcome *outcome) {
    for (size_t i = 0; i < outcome->outputs.count; i++) free(outcome->outputs.items[i].name);
    free(outcome->outputs.items);
}
