#include "scratch.h"
#include "files.h"
#include "tools/common/process.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINES_SHOWN = 25, MICROS_BETWEEN_LOOKS = 10 * 1000 };

static Words folders;

/* Orphans become this process's children, so each call reaches a further generation. False if none is left. */
static bool signal_children(int signal, Words *signalled) {
    while (waitpid(-1, NULL, WNOHANG) > 0) continue;
    char *const path = memory_format("/proc/self/task/%d/children", getpid());
    const Words lines = words_read(path);
    char *rest = lines.count ? (char *)lines.items[0] : "";
    for (const char *child; (child = strtok_r(rest, " ", &rest));) {
        if (words_contain(signalled, child)) continue;
        kill((pid_t)strtol(child, NULL, 10), signal);
        VEC_PUSH(signalled, child);
    }
    free(lines.items);
    free(path);
    return lines.count;
}

static void end_children(int signal) {
    Words signalled = {0};
    while (signal_children(signal, &signalled)) {
        if (signal != SIGKILL) process_stop_if_interrupted();
        usleep(MICROS_BETWEEN_LOOKS);
    }
    free(signalled.items);
}

static void clean_up(void) {
    end_children(SIGKILL);
    for (size_t i = 0; i < folders.count; i++) tree_remove(folders.items[i]);
}

const char *scratch_folder_beside(const char *path) {
    char *const folder = path_join(path_folder(path), ".thaw-pack-XXXXXX");
    if (!mkdtemp(folder)) stop("cannot write to %s: %m", path_folder(path));
    VEC_PUSH(&folders, folder);
    return folder;
}

void scratch_set_up(const char *output) {
    process_set_up(0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    atexit(clean_up);
    scratch_folder_beside(output);
}

const Words *scratch_folders(void) { return &folders; }

char *scratch_path(const char *name) { return path_join(folders.items[0], name); }

int scratch_run(Words words) {
    const Usage usage = process_run((Command){words, ".", scratch_path("stdout"), scratch_path("stderr"), NULL});
    end_children(SIGTERM);
    return usage.status;
}

Words scratch_output(void) { return words_read(scratch_path("stdout")); }

/* Java's exceptions come with long traces, which would push their messages out of sight. */
static void show_end(const char *stream) {
    const Words lines = words_read(scratch_path(stream));
    Words kept = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (i < 2 || *lines.items[i] != '\t' || *lines.items[i - 2] != '\t') VEC_PUSH(&kept, lines.items[i]);
    for (size_t i = kept.count > LINES_SHOWN ? kept.count - LINES_SHOWN : 0; i < kept.count; i++)
        fprintf(stderr, "    %s\n", kept.items[i]);
    free(kept.items);
    free(lines.items);
}

void scratch_show_output(void) {
    show_end("stdout");
    show_end("stderr");
}

void scratch_run_step(const char *what, Words words) {
    const int status = scratch_run(words);
    if (!status) return;
    scratch_show_output();
    stop("%s failed with status %d", what, status);
}
