/* -Xlog[:selections[:output[:decorators[:options]]]], and the older options that stand for one. The errors start with
 * HotSpot's words. */
#include "vm/launcher/settings.h"
#include "vm/options/log.h"
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_FILE_COUNT = 1000 };

static const char help[] =
    "-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n"
    "  selections      tag[+tag...][*][=level], with commas between them. Without * the tags must match exactly\n"
    "  tag sets        gc, gc+init, gc+start, gc+heap, gc+metaspace, gc+cpu, gc+heap+exit; on stdout also class+load\n"
    "  levels          off, trace, debug, info, warning, error. All of Thaw's lines are info\n"
    "  output          stdout, stderr, or file=NAME, in which %p is the process, %t the start and %hn the host\n"
    "  decorators      time, utctime, uptime, timemillis, uptimemillis, timenanos, uptimenanos, hostname, pid, tid,\n"
    "                  level, tags; or none\n"
    "  output-options  filecount=5,filesize=20m\n"
    "-Xlog:disable undoes the earlier -Xlog options.\n";

static char *lower_case(char *text) {
    for (char *at = text; *at; at++) *at = (char)tolower((unsigned char)*at);
    return text;
}

/* As strsep with a colon, but not within double quotes, and a part that is absent is empty. */
static char *next_part(char **rest) {
    char *const part = *rest, *end = part;
    for (bool is_quoted = false; *end && (is_quoted || *end != ':'); end++) is_quoted ^= *end == '"';
    *rest = end + (*end != '\0');
    *end = '\0';
    return part;
}

/* Whether each tag in `tags` is also in `others`. Either has them with '+' or ',' between. */
static bool is_subset(const char *tags, const char *others) {
    for (size_t length; *tags; tags += length + (tags[length] != '\0')) {
        length = strcspn(tags, "+,");
        const char *other = others;
        for (size_t size; (size = strcspn(other, "+,")) != length || strncmp(other, tags, length) != 0;
             other += size + 1)
            if (!other[size]) return false;
    }
    return true;
}

typedef struct {
    const char *tags; /* Empty for all. */
    bool is_wildcard, is_on;
} Selection;

static bool selects(const Selection *selection, const char *tags) {
    return is_subset(selection->tags, tags) && (selection->is_wildcard || is_subset(tags, selection->tags));
}

/* "tag[+tag...][*][=level]" */
static bool parse_selection(char *text, Selection *selection, Error *error) {
    char *const tags = strsep(&text, "="), *const end = tags + strlen(tags);
    const char *const level = text ?: "info";
    const bool has_star = end > tags && end[-1] == '*', is_all = !strcmp(tags, "all");
    if (has_star) end[-1] = '\0';
    *selection = (Selection){is_all ? "" : tags, has_star || is_all, word_matches("info debug trace", level)};
    if (!*tags || tags[strspn(tags, "abcdefghijklmnopqrstuvwxyz0123456789+")])
        return error_set(error, ERR_USAGE, "Invalid tag '%s' in log selection.", tags);
    return selection->is_on || word_matches("off error warning", level) ||
           error_set(error, ERR_USAGE, "Invalid level '%s' in log selection.", level);
}

/* False if it turns on only logs that Thaw lacks. */
static bool apply_selection(LogOutput *output, const Selection *selection) {
    static const char *const tag_sets[] = {LOG_TAG_SETS(LOG_AS_TEXT)};
    bool has_matched = output == &log_stdout && selects(selection, "class,load");
    if (has_matched) vm_options.verbose_class = selection->is_on;
    for (LogTagSet tags = 0; tags < LOG_TAG_SET_COUNT; tags++) {
        if (!selects(selection, tag_sets[tags])) continue;
        log_select(output, tags, selection->is_on);
        has_matched = true;
    }
    return has_matched || !selection->is_on;
}

static bool apply_selections(LogOutput *output, char *list, Error *error) {
    char ignored[512] = "";
    for (char *text; (text = strsep(&list, ","));) {
        Selection selection;
        if (!parse_selection(text, &selection, error)) return false;
        if (apply_selection(output, &selection)) continue;
        const size_t length = strlen(ignored);
        snprintf(ignored + length, sizeof ignored - length, "%s%s%s", length ? "," : "", selection.tags,
                 selection.is_wildcard ? "*" : "");
    }
    if (*ignored) options_warn("Ignoring option -Xlog:%s; -Xlog:help lists what Thaw logs", ignored);
    return true;
}

static LogOutput *find_numbered_output(const char *number, Error *error) {
    LogOutput *output = &log_stdout;
    size_t index;
    if (!flag_parse_size(number, &index)) output = NULL;
    while (output && index--) output = output->next;
    if (!output) error_set(error, ERR_USAGE, "Invalid output index '#%s'", number);
    return output;
}

/* A file keeps `name`. */
static LogOutput *find_output(char *name, Error *error) {
    if (!*name || !strcmp(name, "stdout")) return &log_stdout;
    if (!strcmp(name, "stderr")) return &log_stderr;
    if (*name == '#') return find_numbered_output(name + 1, error);
    if (after_prefix(name, "file=")) {
        name += strlen("file=");
    } else if (name[strcspn(name, "=\"")] == '=') {
        error_set(error, ERR_USAGE, "Unsupported log output type: %s", name);
        return NULL;
    }
    char *const closing = *name == '"' ? strchr(name + 1, '"') : NULL;
    if (closing && !closing[1]) *name++ = *closing = '\0';
    if (*name && !strchr(name, '"')) return log_file(name);
    error_set(error, ERR_USAGE, "Output name '%s' is empty or only partly quoted", name);
    return NULL;
}

static bool apply_decorators(LogOutput *output, char *list, Error *error) {
    static const char *const names[] = {LOG_DECORATORS(LOG_AS_TEXT)};
    output->decorators = *list ? 0 : LOG_DEFAULT_DECORATORS;
    if (!*list || !strcmp(list, "none")) return true;
    for (const char *name; (name = strsep(&list, ","));) {
        LogDecorator decorator = 0;
        while (decorator < LOG_DECORATOR_COUNT && !word_matches(names[decorator], name)) decorator++;
        if (decorator == LOG_DECORATOR_COUNT) return error_set(error, ERR_USAGE, "Invalid decorator '%s'.", name);
        output->decorators |= 1U << decorator;
    }
    return true;
}

static bool apply_output_option(LogOutput *output, const char *option, Error *error) {
    const char *value;
    size_t number;
    if (word_matches("foldmultilines=true foldmultilines=false", option)) return true; /* No message has two lines. */
    if ((value = after_prefix(option, "filecount="))) {
        if (!flag_parse_size(value, &number) || number > MAX_FILE_COUNT)
            return error_set(error, ERR_USAGE, "Invalid option: filecount must be in range [0, %d]", MAX_FILE_COUNT);
        if (output->pattern) output->file_count = (uint32_t)number;
        return true;
    }
    if (!(value = after_prefix(option, "filesize=")))
        return error_set(error, ERR_USAGE, "Invalid option '%s' for log file output.", option);
    return flag_parse_size(value, &output->file_size) ||
           error_set(error, ERR_USAGE, "Invalid option: filesize must be a size, such as 20m");
}

/* An output may keep part of `text`. */
static bool configure(char *text, Error *error) {
    char *const selections = lower_case(next_part(&text));
    LogOutput *const output = find_output(next_part(&text), error);
    if (!output || !apply_decorators(output, lower_case(next_part(&text)), error)) return false;
    for (char *options = next_part(&text); options && *options;)
        if (!apply_output_option(output, strsep(&options, ","), error)) return false;
    if (*text) options_warn("Ignoring excess -Xlog options: \"%s\"", text);
    return apply_selections(output, *selections ? selections : (char[]){"all"}, error);
}

static void disable_all(void) {
    vm_options.verbose_class = false;
    log_stdout.selected = log_stderr.selected = 0;
    log_stderr.next = NULL;
}

bool hotspot_log_apply(const char *option, Error *error) {
    const char *const text = after_prefix(option, "-Xlog:") ?: "";
    if (!strcmp(text, "help")) _exit(fputs(help, stdout) == EOF || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
    if (!strcmp(text, "disable")) disable_all();
    if (word_matches("disable async async:drop async:stall", text)) return true;
    return configure(memory_format("%s", text), error) || error_wrap(error, "Invalid -Xlog option '%s'", option);
}

bool hotspot_log_finish(const Settings *settings, Error *error) {
    const char *const path = settings->old_gc_log, *const tags = flag_is_on("PrintGCDetails") ? "gc*" : "gc";
    if (!path && !flag_is_on("PrintGC") && !flag_is_on("PrintGCDetails")) return true;
    if (path)
        options_warn("-Xloggc is deprecated. Will use -Xlog:%s:%s instead.", tags, path);
    else
        options_warn("-XX:+PrintGC%s is deprecated. Will use -Xlog:%s instead.", tags[2] ? "Details" : "", tags);
    LogOutput *const output = path ? find_output(memory_format("%s", path), error) : &log_stdout;
    if (!output) return error_wrap(error, "-Xloggc");
    return apply_selection(output, &(Selection){"gc", tags[2], true});
}
