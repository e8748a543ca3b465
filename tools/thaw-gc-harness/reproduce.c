#include "reproduce.h"
#include "shell.h"

static void add_number(Words *words, const char *option, unsigned value, unsigned by_default) {
    if (value != by_default) WORDS_ADD(words, option, memory_format("%u", value));
}

/* The axes that a reference or a write lacks are left to --quick, so that few other cells follow it. */
static void add_options(Words *words, const Settings *settings, const Result *result) {
    WORDS_ADD(words, "--thaw", settings->request.thaw);
    for (Axis axis = 0; axis < AXIS_COUNT && result->cell.values[axis]; axis++)
        WORDS_ADD(words, memory_format("--%s", axis_names[axis]), result->cell.values[axis]);
    if (result->cell.step != STEP_RESTORE) WORDS_ADD(words, "--quick");
    if (!settings->verify) WORDS_ADD(words, "--no-verify");
    add_number(words, "--repeat", settings->repeats, 1);
    add_number(words, "--status", settings->expected_status, 0);
    add_number(words, "--time-limit", settings->request.time_limit, DEFAULT_TIME_LIMIT);
    if (result->state != CELL_REGRESSED) return;
    WORDS_ADD(words, "--baseline", settings->baseline_path);
    add_number(words, "--tolerance", settings->tolerance, DEFAULT_TOLERANCE);
}

char *reproduce_command(const Settings *settings, const Result *result) {
    const Job *job = result->job;
    const bool has_other_jdk = strcmp(settings->request.jdk, THAW_JAVA_HOME) != 0;
    Words words = {0};
    if (!job->source || has_other_jdk) WORDS_ADD(&words, "env");
    if (!job->source) WORDS_ADD(&words, "-C", absolute_path("."));
    if (has_other_jdk) WORDS_ADD(&words, memory_format("JAVA_HOME=%s", getenv("JAVA_HOME")));
    WORDS_ADD(&words, absolute_path("/proc/self/exe"));
    add_options(&words, settings, result);
    if (job->source) {
        WORDS_ADD(&words, job->source);
    } else {
        if (settings->request.train_path) WORDS_ADD(&words, "--train", settings->request.train_path);
        WORDS_ADD(&words, "--", "java");
        words_append(&words, &job->run_arguments);
    }
    char *command = shell_join(&words);
    free(words.items);
    return command;
}
