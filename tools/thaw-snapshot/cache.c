/* The `cache` command. */
#include "snapshot/cache/cache.h"
#include "commands.h"
#include "tools/common/process.h"
#include "tools/common/text.h"

static json_t *json_time(struct timespec time) {
    char text[32];
    strftime(text, sizeof text, "%FT%TZ", gmtime(&time.tv_sec));
    return json_string(text);
}

Answer command_cache(char **operands) {
    const bool clears = operands[0];
    if (clears && strcmp(operands[0], "clear") != 0) stop("usage: thaw-snapshot cache [--json] [clear]");
    Error error;
    char *folder = cache_folder(&error);
    if (!folder) stop("%s", error.message);
    cache_await_writers(folder);
    CacheEntries entries = {0};
    if (!cache_list(folder, &entries, &error) || (clears && !cache_clear(folder, &error))) stop("%s", error.message);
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
    free(entries.items);
    free(folder);
    return (Answer){facts, false};
}
