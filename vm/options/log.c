#include "vm/options/log.h"
#include "base/clock.h"
#include "base/lock.h"
#include "options.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_FILE_COUNT = 5, DEFAULT_FILE_SIZE = 20 << 20, DECORATION_SIZE = HOST_NAME_MAX + 1, MESSAGE_SIZE = 256 };

LogOutput log_stderr = {.decorators = LOG_DEFAULT_DECORATORS, .descriptor = STDERR_FILENO};
LogOutput log_stdout = {.decorators = LOG_DEFAULT_DECORATORS, .descriptor = STDOUT_FILENO, .next = &log_stderr};

static MUTEX(RANK_INNERMOST) writing_lock;
static int64_t start_nanos; /* On CLOCK_MONOTONIC. */

LogOutput *log_file(const char *pattern) {
    LogOutput **link = &log_stderr.next;
    while (*link && strcmp((*link)->pattern, pattern) != 0) link = &(*link)->next;
    if (*link) return *link;
    *link = memory_allocate(sizeof **link);
    **link = (LogOutput){.pattern = pattern,
                         .decorators = LOG_DEFAULT_DECORATORS,
                         .file_count = DEFAULT_FILE_COUNT,
                         .file_size = DEFAULT_FILE_SIZE};
    return *link;
}

void log_select(LogOutput *output, LogTagSet tags, bool is_on) {
    if (is_on)
        __atomic_fetch_or(&output->selected, 1U << tags, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(&output->selected, ~(1U << tags), __ATOMIC_RELAXED);
}

bool log_is_on(LogTagSet tags) {
    for (const LogOutput *output = &log_stdout; output; output = output->next)
        if (log_is_selected(output, tags)) return true;
    return false;
}

/* ISO 8601, with milliseconds. */
static void format_date(char text[DECORATION_SIZE], int64_t real_nanos, bool is_utc) {
    const time_t seconds = real_nanos / NANOS_PER_SECOND;
    struct tm date;
    (is_utc ? gmtime_r : localtime_r)(&seconds, &date);
    size_t length = strftime(text, DECORATION_SIZE, "%FT%T", &date);
    length += (size_t)sprintf(text + length, ".%03d", (int)(real_nanos / NANOS_PER_MILLI % 1000));
    strftime(text + length, DECORATION_SIZE - length, "%z", &date);
}

/* What a line's decorations are made from. */
typedef struct {
    LogTagSet tags;
    int64_t uptime_nanos, real_nanos;
} Occasion;

static void format_decoration(char text[DECORATION_SIZE], LogDecorator decorator, const Occasion *at) {
    static const char *const tag_names[] = {LOG_TAG_SETS(LOG_AS_TEXT)};
    const int64_t millis = at->uptime_nanos / NANOS_PER_MILLI;
    switch (decorator) {
    case LOG_TIME:
    case LOG_UTC_TIME: format_date(text, at->real_nanos, decorator == LOG_UTC_TIME); break;
    case LOG_UPTIME: sprintf(text, "%" PRId64 ".%03ds", millis / 1000, (int)(millis % 1000)); break;
    case LOG_TIME_MILLIS: sprintf(text, "%" PRId64 "ms", at->real_nanos / NANOS_PER_MILLI); break;
    case LOG_UPTIME_MILLIS: sprintf(text, "%" PRId64 "ms", millis); break;
    case LOG_TIME_NANOS: sprintf(text, "%" PRId64 "ns", start_nanos + at->uptime_nanos); break;
    case LOG_UPTIME_NANOS: sprintf(text, "%" PRId64 "ns", at->uptime_nanos); break;
    case LOG_HOST: gethostname(text, DECORATION_SIZE); break;
    case LOG_PID: sprintf(text, "%d", getpid()); break;
    case LOG_TID: sprintf(text, "%d", gettid()); break;
    case LOG_LEVEL: snprintf(text, DECORATION_SIZE, "info"); break;
    default: snprintf(text, DECORATION_SIZE, "%s", tag_names[at->tags]);
    }
}

/* Replaces the first `mark` in `path`, which it frees. */
static char *replace_mark(char *path, const char *mark, const char *value) {
    const char *const at = strstr(path, mark);
    if (!at) return path;
    char *const replaced = memory_format("%.*s%s%s", (int)(at - path), path, value, at + strlen(mark));
    free(path);
    return replaced;
}

static char *expand_pattern(const char *pattern) {
    char pid[DECORATION_SIZE], host[DECORATION_SIZE], start[DECORATION_SIZE];
    format_decoration(pid, LOG_PID, &(Occasion){0});
    format_decoration(host, LOG_HOST, &(Occasion){0});
    strftime(start, sizeof start, "%F_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    char *const path = memory_format("%s", pattern);
    return replace_mark(replace_mark(replace_mark(path, "%p", pid), "%t", start), "%hn", host);
}

/* All the numbers of an output have as many digits. The caller frees the result. */
static char *archive_path(const LogOutput *output, uint32_t number) {
    return memory_format("%s.%0*u", output->path, snprintf(NULL, 0, "%u", output->file_count - 1), number);
}

/* The first number that no file has, or else that of the oldest. */
static uint32_t first_archive(const LogOutput *output) {
    uint32_t oldest = 0;
    int64_t oldest_nanos = INT64_MAX;
    for (uint32_t number = 0; number < output->file_count; number++) {
        char *const path = archive_path(output, number);
        struct stat status;
        const bool exists = !stat(path, &status);
        free(path);
        if (!exists) return number;
        const int64_t nanos = status.st_mtim.tv_sec * NANOS_PER_SECOND + status.st_mtim.tv_nsec;
        if (nanos >= oldest_nanos) continue;
        oldest = number;
        oldest_nanos = nanos;
    }
    return oldest;
}

/* If the file cannot be renamed, it goes on growing and loses nothing. */
static void archive(LogOutput *output) {
    char *const path = archive_path(output, output->next_archive);
    if (rename(output->path, path) && errno != ENOENT) options_warn("cannot rename %s to %s: %m", output->path, path);
    free(path);
    output->next_archive = (output->next_archive + 1) % output->file_count;
}

static int open_path(const LogOutput *output) {
    return open(output->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (output->file_count ? 0 : O_TRUNC), 0666);
}

static bool open_file(LogOutput *output, Error *error) {
    output->path = expand_pattern(output->pattern);
    struct stat status;
    const bool exists = !stat(output->path, &status);
    if (exists && !S_ISREG(status.st_mode)) output->file_count = 0; /* A pipe or a device keeps its name. */
    if (exists && output->file_count) {
        output->next_archive = first_archive(output);
        archive(output);
    }
    return (output->descriptor = open_path(output)) >= 0 ||
           error_from_errno(error, "Error opening log file '%s'", output->path);
}

bool log_open(uint64_t uptime_nanos, Error *error) {
    start_nanos = clock_nanos(CLOCK_MONOTONIC) - (int64_t)uptime_nanos;
    for (LogOutput *output = log_stderr.next; output; output = output->next)
        if (!open_file(output, error)) return false;
    return true;
}

static void rotate(LogOutput *output) {
    output->written = 0;
    archive(output);
    const int descriptor = open_path(output);
    if (descriptor < 0) return options_warn("cannot open the log %s again: %m", output->path);
    close(output->descriptor);
    output->descriptor = descriptor;
}

/* With one write, so that the program's own output cannot split it. */
static void write_line(LogOutput *output, const Occasion *at, const char *message) {
    char line[LOG_DECORATOR_COUNT * (DECORATION_SIZE + 2) + MESSAGE_SIZE + 2], *end = line;
    for (LogDecorator decorator = 0; decorator < LOG_DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1)) continue;
        char text[DECORATION_SIZE];
        format_decoration(text, decorator, at);
        output->widths[decorator] = (uint8_t)MAX(output->widths[decorator], strlen(text));
        end += sprintf(end, "[%-*s]", output->widths[decorator], text);
    }
    end += sprintf(end, "%s%s\n", output->decorators ? " " : "", message);
    const ssize_t written = TEMP_FAILURE_RETRY(write(output->descriptor, line, (size_t)(end - line)));
    if (written < 0 && output->path && !output->has_failed) options_warn("cannot write the log %s: %m", output->path);
    output->has_failed |= written < 0;
    output->written += (size_t)MAX(written, 0);
    if (output->file_count && output->file_size && output->written >= output->file_size) rotate(output);
}

void log_line(LogTagSet tags, uint64_t uptime_nanos, const char *format, ...) {
    if (!log_is_on(tags)) return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const int64_t age = clock_nanos(CLOCK_MONOTONIC) - start_nanos - (int64_t)uptime_nanos;
    const Occasion at = {tags, (int64_t)uptime_nanos, clock_nanos(CLOCK_REALTIME) - age};
    mutex_lock(&writing_lock);
    for (LogOutput *output = &log_stdout; output; output = output->next)
        if (log_is_selected(output, tags)) write_line(output, &at, message);
    mutex_unlock(&writing_lock);
}
