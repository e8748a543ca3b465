/* The `cache` command. */
#include "snapshot/cache/cache.h"
#include "commands.h"
#include "snapshot/cache/history.h"
#include "tools/common/process.h"
#include "tools/common/text.h"

static json_t *json_time(struct timespec time) {
    char text[32];
    strftime(text, sizeof text, "%FT%TZ", gmtime(&time.tv_sec));
    return json_string(text);
}

static json_t *text_or_null(const char *text) { return *text ? json_text(text) : json_null(); }

static json_t *program_of(const char *path) {
    const History history = history_read(path);
    const char *name = basename(path);
    char *title = memory_format("%.*s", (int)(strrchr(name, '-') - name), name);
    const size_t stem_length = strlen(name) - strlen(HISTORY_SUFFIX);
    const char *origin = !*history.snapshot                             ? "default"
                         : strncmp(history.snapshot, name, stem_length) ? "shared"
                                                                        : "own";
    json_t *row =
        json_pack("{so so sI sI ss so so}", "program", json_text(title), "first_run_in", text_or_null(history.folder),
                  "runs", (json_int_t)history.runs, "hits", (json_int_t)history.hits, "last_start", origin, "from",
                  text_or_null(history.snapshot), "last_miss", text_or_null(history.miss));
    free(title);
    return row;
}

static json_t *list_programs(const char *folder) {
    CacheEntries histories = {0};
    Error error;
    if (!cache_list_histories(folder, &histories, &error)) stop("%s", error.message);
    json_t *rows = json_array();
    for (size_t i = 0; i < histories.count; i++) json_array_append_new(rows, program_of(histories.items[i].path));
    free(histories.items);
    return rows;
}

Answer command_cache(char **operands) {
    const bool clears = operands[0];
    if (clears && strcmp(operands[0], "clear") != 0) stop("usage: thaw-snapshot cache [--json] [clear]");
    Error error;
    char *folder = cache_folder(&error);
    if (!folder) stop("%s", error.message);
    cache_await_writers(folder);
    CacheEntries entries = {0};
    if (!cache_list_snapshots(folder, &entries, &error) || (clears && !cache_clear(folder, &error)))
        stop("%s", error.message);
    json_t *rows = json_array();
    json_int_t total = 0;
    for (const CacheEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        total += (json_int_t)entry->size;
        json_array_append_new(rows, json_pack("{sI so so so}", "bytes", (json_int_t)entry->size, "used",
                                              json_time(entry->used), "written", json_time(entry->written), "file",
                                              json_text(basename(entry->path))));
    }
    json_t *facts =
        json_pack("{so sI so}", "folder", json_text(folder), "bytes", total, clears ? "removed" : "snapshots", rows);
    if (!clears) json_object_set_new(facts, "programs", list_programs(folder));
    free(entries.items);
    free(folder);
    return (Answer){facts, false};
}
