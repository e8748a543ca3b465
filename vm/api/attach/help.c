/* The list of all diagnostic commands, and the one that describes them. */
#include "vm/api/attach/commands.h"
#include "vm/core/classes/load.h"
#include "vm/core/threads/thread.h"

#define MORE "For more information about a specific command use 'help <command>'."

const char *parameter_type_name(ParameterType type) {
    static const char *const names[] = {[PARAMETER_BOOLEAN] = "BOOLEAN",
                                        [PARAMETER_INT] = "INT",
                                        [PARAMETER_STRING] = "STRING",
                                        [PARAMETER_FILE] = "FILE"};
    return names[type];
}

static void print_parameters(const DiagnosticCommand *command, bool of_options, const char *heading, FILE *out) {
    FOR_EACH_PARAMETER(parameter, command) {
        if ((parameter->role == ROLE_OPTION) != of_options) continue;
        fprintf(out, "%s\t%s : %s %s (%s, %s)\n", heading, parameter->name,
                parameter->role == ROLE_MANDATORY ? "" : "[optional]", parameter->description,
                parameter_type_name(parameter->type), parameter->default_value ?: "no default value");
        heading = "";
    }
}

void command_describe(const DiagnosticCommand *command, FILE *out) {
    fprintf(out, "%s\n%s\n\nImpact: %s\n\nSyntax%s: %s", command->name, command->description, command->impact,
            command->parameters ? " " : "", command->name);
    bool has_options = false;
    FOR_EACH_PARAMETER(parameter, command) has_options |= parameter->role == ROLE_OPTION;
    if (command->parameters) fputs(has_options ? " [options]" : " ", out);
    FOR_EACH_PARAMETER(parameter, command)
    if (parameter->role != ROLE_OPTION)
        fprintf(out, parameter->role == ROLE_MANDATORY ? " <%s>" : " [<%s>]", parameter->name);
    fputc('\n', out);
    print_parameters(command, false, "\nArguments:\n", out);
    print_parameters(command, true, "\nOptions: (options must be specified using the <key> or <key>=<value> syntax)\n",
                     out);
}

static void print_list(Thread *t, const Invocation *call) {
    const bool describes = invocation_is_on(call, "-all");
    const CommandList commands = commands_list(t, call->is_from_bean);
    if (!describes) fputs("The following commands are available:\n", call->out);
    for (size_t i = 0; i < commands.count; i++) {
        fprintf(call->out, "%s\n", commands.items[i]->name);
        if (describes) fprintf(call->out, "\t%s\n\n", commands.items[i]->description);
    }
    if (!describes) fputs("\n" MORE "\n", call->out);
    free(commands.items);
}

COMMAND(help) {
    const char *const name = invocation_text(call, "command name");
    const DiagnosticCommand *const command = name ? command_find(t, name, call->is_from_bean) : NULL;
    if (!name || invocation_is_on(call, "-all"))
        print_list(t, call);
    else if (command)
        command_describe(command, call->out);
    else
        fprintf(call->out, "Help unavailable : '%s' : No such command\n", name);
    return true;
}

static const DiagnosticCommand help_commands[] = {
    {"help", help, ACCESS_FREE, "Low", "Lists the commands, or describes one. " MORE,
     .parameters = PARAMETERS({"-all", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Describe each command in a line"},
                              {"command name", ROLE_OPTIONAL, PARAMETER_STRING, NULL, "The command to describe"})},
    {0}};

static const DiagnosticCommand *const groups[] = {vm_commands,     heap_commands,  class_commands,
                                                  thread_commands, agent_commands, help_commands};

static bool is_offered(Thread *t, const DiagnosticCommand *command, bool is_from_bean) {
    if (is_from_bean && command->access == ACCESS_ATTACHED) return false;
    const bool has_class = !command->needed_class || class_find_boot(t, symbol_of(command->needed_class));
    t->exception = 0;
    return has_class;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const DiagnosticCommand *const *)a)->name, (*(const DiagnosticCommand *const *)b)->name);
}

CommandList commands_list(Thread *t, bool is_from_bean) {
    CommandList list = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const DiagnosticCommand *command = groups[i]; command->name; command++)
            if (is_offered(t, command, is_from_bean)) VEC_PUSH(&list, command);
    if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_names);
    return list;
}

const DiagnosticCommand *command_find(Thread *t, const char *name, bool is_from_bean) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const DiagnosticCommand *command = groups[i]; command->name; command++)
            if (!strcmp(command->name, name)) return is_offered(t, command, is_from_bean) ? command : NULL;
    return NULL;
}
