/* Parsing a command's line. It is the name and then words, each a value or KEY=VALUE. Single or double quotes keep
 * spaces and equals signs in a word. */
#include "vm/api/attach/command.h"
#include "vm/core/threads/exception.h"
#include "vm/options/on_error.h"
#include <errno.h>
#include <strings.h>

#define BLANKS " \t\r"

static const Parameter *parameter_named(const DiagnosticCommand *command, const char *name, size_t length) {
    FOR_EACH_PARAMETER(parameter, command)
    if (strlen(parameter->name) == length && !memcmp(parameter->name, name, length)) return parameter;
    return NULL;
}

const char *invocation_text(const Invocation *call, const char *name) {
    const Parameter *const parameter = parameter_named(call->command, name, strlen(name));
    if (!parameter) fatal("%s has no parameter %s", call->command->name, name);
    return call->values[parameter - call->command->parameters] ?: parameter->default_value;
}

bool invocation_is_on(const Invocation *call, const char *name) {
    return !strcasecmp(invocation_text(call, name), "true");
}

int64_t invocation_number(const Invocation *call, const char *name) {
    return strtoll(invocation_text(call, name), NULL, 10);
}

typedef struct {
    char *text;        /* Without its quotes. */
    size_t key_length; /* Up to the first equals sign outside quotes, or the end. */
} Word;

/* Takes the word at `*rest`, in place. False if a quote is left open. */
static bool take_word(char **rest, Word *word) {
    char *from = *rest, *to = from, quote = '\0';
    const char *equals = NULL;
    word->text = from;
    for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
        if (!quote && !equals && *from == '=') equals = to;
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote ^= *from;
        else
            *to++ = *from;
    }
    *rest = from + strspn(from, BLANKS);
    *to = '\0';
    word->key_length = (size_t)((equals ?: to) - word->text);
    return !quote;
}

static bool is_integer(const char *text) {
    char *end;
    errno = 0;
    strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

/* `text` is NULL for an option that was only named. */
static bool set_value(Thread *t, Invocation *call, const Parameter *parameter, const char *text) {
    static const char bad_value[] = "%s parsing error in command argument '%s'. Could not parse: %s.";
    ASSERT(parameter - call->command->parameters < MOST_PARAMETERS, "%s has too many parameters", call->command->name);
    char **const value = &call->values[parameter - call->command->parameters];
    if (*value) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Duplicates in diagnostic command arguments");
    if (!text || !*text) text = parameter->type == PARAMETER_BOOLEAN ? "true" : "";
    if (parameter->type == PARAMETER_BOOLEAN && strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, bad_value, "Boolean", parameter->name, text);
    if (parameter->type == PARAMETER_INT && !is_integer(text))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, bad_value, "Integer", parameter->name, text);
    char path[PATH_MAX];
    if (parameter->type == PARAMETER_FILE && !on_error_expand(text, strlen(text), path))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "File path invalid or too long: %s", text);
    *value = memory_format("%s", parameter->type == PARAMETER_FILE ? path : text);
    return true;
}

static const Parameter *first_vacant(const Invocation *call) {
    FOR_EACH_PARAMETER(parameter, call->command)
    if (parameter->role != ROLE_OPTION && !call->values[parameter - call->command->parameters]) return parameter;
    return NULL;
}

static bool apply_word(Thread *t, Invocation *call, Word word) {
    const char *const value = word.text[word.key_length] ? word.text + word.key_length + 1 : NULL;
    const Parameter *const named = parameter_named(call->command, word.text, word.key_length);
    if (named && (value || named->role == ROLE_OPTION)) return set_value(t, call, named, value);
    const Parameter *const vacant = first_vacant(call);
    if (vacant) return set_value(t, call, vacant, word.text);
    if (!call->command->parameters)
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "The argument list of this diagnostic command should be empty.");
    return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Unknown argument '%.*s' in diagnostic command.", (int)word.key_length,
                     word.text);
}

static bool parse_arguments(Thread *t, Invocation *call, char *rest) {
    for (Word word; *rest;) {
        if (!take_word(&rest, &word))
            return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Format error in diagnostic command arguments");
        if (!apply_word(t, call, word)) return false;
    }
    const Parameter *const vacant = first_vacant(call);
    return !vacant || vacant->role != ROLE_MANDATORY ||
           throw_new(t, EXC_ILLEGAL_ARGUMENT, "The argument '%s' is mandatory.", vacant->name);
}

static bool asks_for_help(const char *rest) {
    static const char *const requests[] = {"-h", "-help", "--help"};
    const size_t length = strcspn(rest, BLANKS);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (strlen(requests[i]) == length && !memcmp(requests[i], rest, length)) return true;
    return false;
}

bool command_run_line(Thread *t, char *line, bool is_from_bean, FILE *out) {
    char *rest = line + strspn(line, BLANKS);
    if (!*rest || *rest == '#') return true;
    Word name;
    take_word(&rest, &name);
    Invocation call = {.command = command_find(t, name.text, is_from_bean), .is_from_bean = is_from_bean, .out = out};
    if (!call.command) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Unknown diagnostic command: %s", name.text);
    if (asks_for_help(rest)) {
        command_describe(call.command, out);
        return true;
    }
    const bool succeeded = parse_arguments(t, &call, rest) && call.command->run(t, &call);
    for (size_t i = 0; i < MOST_PARAMETERS; i++) free(call.values[i]);
    return succeeded;
}
