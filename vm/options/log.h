/* Logs in the form of HotSpot's -Xlog. Each line has a set of tags, and goes to each output that has selected that set,
 * after the decorations that the output asks for. All lines are of the level "info".
 * The launcher configures the outputs and then opens them. After that, any thread may log or select. */
#pragma once
#include "base/error.h"
#include <stddef.h>
#include <stdint.h>

#define LOG_TAG_SETS(X)                 \
    X(LOG_GC, "gc")                     \
    X(LOG_GC_INIT, "gc,init")           \
    X(LOG_GC_START, "gc,start")         \
    X(LOG_GC_HEAP, "gc,heap")           \
    X(LOG_GC_METASPACE, "gc,metaspace") \
    X(LOG_GC_CPU, "gc,cpu")             \
    X(LOG_GC_EXIT, "gc,heap,exit")

/* In the order in which they are printed, each with its name and its abbreviation. */
#define LOG_DECORATORS(X)                   \
    X(LOG_TIME, "time t")                   \
    X(LOG_UTC_TIME, "utctime utc")          \
    X(LOG_UPTIME, "uptime u")               \
    X(LOG_TIME_MILLIS, "timemillis tm")     \
    X(LOG_UPTIME_MILLIS, "uptimemillis um") \
    X(LOG_TIME_NANOS, "timenanos tn")       \
    X(LOG_UPTIME_NANOS, "uptimenanos un")   \
    X(LOG_HOST, "hostname hn")              \
    X(LOG_PID, "pid p")                     \
    X(LOG_TID, "tid ti")                    \
    X(LOG_LEVEL, "level l")                 \
    X(LOG_TAGS, "tags tg")

#define LOG_AS_ENUM(name, text) name,
#define LOG_AS_TEXT(name, text) text,
typedef enum { LOG_TAG_SETS(LOG_AS_ENUM) LOG_TAG_SET_COUNT } LogTagSet;
typedef enum { LOG_DECORATORS(LOG_AS_ENUM) LOG_DECORATOR_COUNT } LogDecorator;

enum { LOG_DEFAULT_DECORATORS = 1 << LOG_UPTIME | 1 << LOG_LEVEL | 1 << LOG_TAGS };

typedef struct LogOutput {
    const char *pattern; /* The file's name, in which %p, %t and %hn are still to be replaced. NULL for a stream. */
    uint32_t selected;   /* A bit for each LogTagSet. */
    uint32_t decorators; /* A bit for each LogDecorator. */
    uint32_t file_count; /* How many full files are kept; 0 for no rotation. */
    size_t file_size;    /* At which a file is full; 0 for never. */
    struct LogOutput *next;

    /* The rest is log.c's. */
    int descriptor;
    char *path;
    size_t written;
    uint32_t next_archive;
    bool has_failed;                     /* Only the first failed write is reported. */
    uint8_t widths[LOG_DECORATOR_COUNT]; /* Each decoration is padded to the widest so far. */
} LogOutput;

/* The first two of the list of outputs. */
extern LogOutput log_stdout, log_stderr;
/* Finds the output, or adds it to the list. Keeps `pattern`. */
LogOutput *log_file(const char *pattern);

/* Opens the files, after putting aside those of an earlier run. `uptime_nanos` is how long the VM has run. */
bool log_open(uint64_t uptime_nanos, Error *error);

void log_select(LogOutput *output, LogTagSet tags, bool is_on);
static inline bool log_is_selected(const LogOutput *output, LogTagSet tags) {
    return __atomic_load_n(&output->selected, __ATOMIC_RELAXED) >> tags & 1;
}
/* Whether any output has selected `tags`. */
bool log_is_on(LogTagSet tags);

/* Writes a line, dated to the moment at which the VM had run for `uptime_nanos`. */
void log_line(LogTagSet tags, uint64_t uptime_nanos, const char *format, ...) PRINTF_LIKE(3);
