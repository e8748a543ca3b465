/* -Xlog[:selections[:output[:decorators[:options]]]], as far as -verbose can stand for it. */
#include "vm/launcher/settings.h"

/* A selection is "tags[*][=level]". False if it asks for a log that Thaw lacks. */
static bool apply_selection(char *selection, bool is_stdout) {
    const char *const tags = strsep(&selection, "="), *const level = selection ? selection : "info";
    const bool is_on = word_matches("info debug trace", level), is_all = !strcmp(tags, "all");
    if (!is_on && !word_matches("off error warning", level)) return false;
    if (!is_stdout) return !is_on;
    const bool is_gc = !strcmp(tags, "gc") || !strcmp(tags, "gc*");
    const bool is_class = !strcmp(tags, "class+load") || !strcmp(tags, "class+load*") || !strcmp(tags, "class*");
    if (is_gc || (is_all && !is_on)) vm_options.verbose_gc = is_on;
    if (is_class || (is_all && !is_on)) vm_options.verbose_class = is_on;
    return is_gc || is_class || !is_on;
}

bool hotspot_log_apply(const char *option) {
    const char *const text = after_prefix(option, "-Xlog:");
    if (!text) return false;
    if (word_matches("async async:*", text)) return true;
    char *const copy = memory_format("%s", strcmp(text, "disable") ? text : "all=off"), *rest = copy;
    char *selections = strsep(&rest, ":");
    const char *const output = rest ? strsep(&rest, ":") : "";
    bool is_complete = true;
    for (char *selection; (selection = strsep(&selections, ","));)
        is_complete &= apply_selection(selection, !*output || !strcmp(output, "stdout"));
    free(copy);
    return is_complete;
}
