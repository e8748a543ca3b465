#include "vm/launcher/command.h"
#include "base/text.h"
#include "vm/options/release.h"
#include <stdio.h>
#include <unistd.h>

#define LAUNCHER_VARIABLE "JDK_JAVA_OPTIONS"

/* Each takes a value: as the next word, or if it has two dashes also after an equals sign. */
static const char valued_options[] =
    "-cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --limit-modules --add-exports "
    "--add-opens --add-reads --patch-module --enable-native-access -m --module -d --describe-module --source";

typedef struct {
    Command *command;
    const char *const *words; /* What is left of the command line. */
    const char *last_typed;   /* The word that was last taken from it. */
    Arguments inserted;       /* What comes before that, from files and the environment, last word first. */
    size_t from_file;         /* So many of the upcoming words came from a file, and name no further one. */
    bool files_disabled, is_jar, is_source;
    Error *error;
} Parser;

/* Takes `arguments` over. */
static void insert(Parser *parser, Arguments *arguments) {
    while (arguments->count) VEC_PUSH(&parser->inserted, arguments->items[--arguments->count]);
    free(arguments->items);
}

static const char *next_literal(Parser *parser) {
    if (parser->from_file) parser->from_file--;
    if (parser->inserted.count) return parser->inserted.items[--parser->inserted.count];
    return parser->last_typed = *parser->words ? *parser->words++ : NULL;
}

/* The next word, with @files replaced by their content; NULL at the end. */
static bool next_word(Parser *parser, const char **word) {
    for (;;) {
        const bool literal = parser->from_file || parser->files_disabled;
        *word = next_literal(parser);
        if (!*word || literal || **word != '@' || !(*word)[1] || *++*word == '@') return true;
        Arguments content = {0};
        if (!argfile_read(*word, &content, parser->error)) return false;
        parser->from_file = content.count;
        insert(parser, &content);
    }
}

static bool apply_valued(Parser *parser, const char *name, const char *value) {
    Command *const command = parser->command;
    if (word_matches("-cp -classpath --class-path", name)) {
        settings_set_property("java.class.path", class_path_expand(value));
    } else if (!*value) {
        return error_set(parser->error, ERR_USAGE, "%s requires a value", name);
    } else if (word_matches("-m --module", name)) {
        command->mode = LAUNCH_MODULE;
        command->target = value;
        settings_set_property("jdk.module.main", memory_format("%.*s", (int)strcspn(value, "/"), value));
    } else if (word_matches("-d --describe-module", name)) {
        command->action = ACTION_DESCRIBE_MODULE;
        command->described_module = value;
    } else if (!strcmp(name, "--source")) {
        parser->is_source = true;
        settings_set_property("jdk.internal.javac.source", value);
    } else {
        const char *const option = memory_format("%s=%s", strcmp(name, "-p") ? name : "--module-path", value);
        return settings_apply(&command->settings, option, parser->error);
    }
    return true;
}

static bool choose_action(Command *command, const char *option) {
    static const char *const options[] = {
        [ACTION_DRY_RUN] = "--dry-run",
        [ACTION_VERSION] = "-version --version",
        [ACTION_FULL_VERSION] = "-fullversion --full-version",
        [ACTION_INTERNAL_VERSION] = "-Xinternalversion",
        [ACTION_HELP] = "-help --help -h -?",
        [ACTION_EXTRA_HELP] = "-X --help-extra",
        [ACTION_LIST_MODULES] = "--list-modules",
        [ACTION_VALIDATE_MODULES] = "--validate-modules",
    };
    for (Action action = 0; action < COUNT_OF(options); action++) {
        if (!options[action] || !word_matches(options[action], option)) continue;
        command->action = action;
        command->to_stdout = option[1] == '-';
        if (action == ACTION_VALIDATE_MODULES) settings_set_property("jdk.module.validation", "true");
        return true;
    }
    return false;
}

static bool apply_plain(Parser *parser, const char *option) {
    Command *const command = parser->command;
    if (!strcmp(option, "-jar"))
        parser->is_jar = true;
    else if (!strcmp(option, "--disable-@files"))
        parser->files_disabled = true;
    else if (!strcmp(option, "--show-module-resolution"))
        settings_set_property("jdk.module.showModuleResolution", "true");
    else if (!strcmp(option, "-Xdiag"))
        settings_set_property("sun.java.launcher.diag", "true");
    else if (word_matches("-mx* -ms* -ss* -noclassgc", option))
        return settings_apply(&command->settings, memory_format("-X%s", option + 1), parser->error);
    else if (after_prefix(option, "-splash:"))
        command->splash_image = after_prefix(option, "-splash:");
    else if (word_matches("-checksource -cs -noasyncgc", option))
        fprintf(stderr, "Warning: %s option is no longer supported.\n", option);
    else if (word_matches("-XshowSettings -XshowSettings:*", option))
        command->show_settings = option;
    else if (word_matches("-showversion --show-version", option)) {
        command->show_version = true;
        command->to_stdout = option[1] == '-';
    } else
        return choose_action(command, option) || settings_apply(&command->settings, option, parser->error);
    return true;
}

/* The kernel passes all that follows the program on a script's first line as one word (JEP 330). */
static bool split_script_options(Parser *parser, const char *text) {
    Arguments words = {0};
    const bool split = argfile_split_quoted(text, text, &words, parser->error);
    insert(parser, &words);
    return split;
}

static bool apply_option(Parser *parser, const char *option) {
    if (after_prefix(option, "--source") && strpbrk(option, " \t") && option == parser->last_typed)
        return split_script_options(parser, option);
    const char *value = option[1] == '-' ? strchr(option, '=') : NULL;
    char name[32];
    snprintf(name, sizeof name, "%.*s", value ? (int)(value - option) : (int)sizeof name - 1, option);
    if (!word_matches(valued_options, name)) return apply_plain(parser, option);
    if (value) return apply_valued(parser, name, value + 1);
    if (!next_word(parser, &value)) return false;
    return value ? apply_valued(parser, name, value) : error_set(parser->error, ERR_USAGE, "%s requires a value", name);
}

static bool is_source_file(const char *word) {
    const char *const extension = strrchr(word, '.');
    return extension && !strcmp(extension, ".java") && !access(word, F_OK);
}

static bool choose_target(Parser *parser, const char *word) {
    Command *const command = parser->command;
    command->target = word;
    command->mode = parser->is_jar                              ? LAUNCH_JAR
                    : parser->is_source || is_source_file(word) ? LAUNCH_SOURCE
                                                                : LAUNCH_CLASS;
    if (command->mode == LAUNCH_JAR) {
        settings_set_property("java.class.path", word);
        return !access(word, R_OK) || error_from_errno(parser->error, "Unable to access jarfile %s", word);
    }
    if (command->mode != LAUNCH_SOURCE) return true;
    VEC_PUSH(&command->arguments, word);
    return settings_apply(&command->settings, "--add-modules=ALL-DEFAULT", parser->error);
}

static bool ends_options(Action action) {
    return action == ACTION_VERSION || action == ACTION_FULL_VERSION || action == ACTION_INTERNAL_VERSION ||
           action == ACTION_HELP || action == ACTION_EXTRA_HELP;
}

/* Reads up to and including the word that says what to run. */
static bool read_options(Parser *parser) {
    const Command *const command = parser->command;
    while (!command->mode && !ends_options(command->action)) {
        const char *word;
        if (!next_word(parser, &word)) return false;
        if (!word)
            return !parser->is_jar || error_set(parser->error, ERR_USAGE, "-jar requires jar file specification");
        if (!(*word == '-' ? apply_option(parser, word) : choose_target(parser, word))) return false;
    }
    return true;
}

static bool read_launcher_variable(Parser *parser) {
    const char *const text = secure_getenv(LAUNCHER_VARIABLE);
    if (!text) return true;
    fprintf(stderr, "NOTE: Picked up %s: %s\n", LAUNCHER_VARIABLE, text);
    const char *const *const command_line = parser->words;
    Arguments words = {0};
    if (!argfile_split_quoted("environment variable " LAUNCHER_VARIABLE, text, &words, parser->error)) return false;
    insert(parser, &words);
    parser->words = (const char *const[]){NULL};
    const bool read = read_options(parser);
    parser->words = command_line;
    if (!read) return error_wrap(parser->error, "%s", LAUNCHER_VARIABLE);
    return (!parser->command->mode && parser->command->action == ACTION_RUN) ||
           error_set(parser->error, ERR_USAGE, "environment variable %s cannot say what to run", LAUNCHER_VARIABLE);
}

static void describe_launch(const Command *command) {
    settings_set_property("sun.java.launcher", "SUN_STANDARD");
    if (!command->target) return;
    char *arguments = text_join(command->arguments.items, command->arguments.count);
    settings_set_property("sun.java.command",
                          memory_format("%s%s%s", command->target, command->arguments.count ? " " : "", arguments));
    free(arguments);
}

bool command_parse(Command *command, const char *const *words, Error *error) {
    Parser parser = {.command = command, .words = words, .error = error};
    if (!settings_begin(&command->settings, error)) return false;
    const char *const class_path = getenv("CLASSPATH");
    if (class_path && !command->is_tool) settings_set_property("java.class.path", class_path_expand(class_path));
    const bool read = (command->is_tool || read_launcher_variable(&parser)) && read_options(&parser);
    for (const char *word; read && (word = next_literal(&parser));) VEC_PUSH(&command->arguments, word);
    free(parser.inserted.items);
    if (read && parser.is_source && command->mode && command->mode != LAUNCH_SOURCE)
        return error_set(error, ERR_USAGE, "Option %s is not allowed with --source", parser.is_jar ? "-jar" : "-m");
    if (!read || !settings_apply_variable(&command->settings, "_JAVA_OPTIONS", error) ||
        !settings_finish(&command->settings, error))
        return false;
    if (command->mode == LAUNCH_SOURCE) command->target = vm_release->source_launcher;
    describe_launch(command);
    return true;
}
