/* The diagnostic commands, which jcmd and the DiagnosticCommand MBean run. Their syntax, the forms of their output and
 * the texts of their errors are HotSpot's, which scripts look for. Whatever takes a thread may run Java, and gives
 * false with an exception pending. */
#pragma once
#include "base/memory.h"
#include "types.h"
#include <stdio.h>

typedef enum { PARAMETER_BOOLEAN, PARAMETER_INT, PARAMETER_STRING, PARAMETER_FILE } ParameterType;
/* An option is given by its name, and the others by their position. */
typedef enum { ROLE_OPTION, ROLE_OPTIONAL, ROLE_MANDATORY } ParameterRole;

typedef struct {
    const char *name;
    ParameterRole role;
    ParameterType type;
    const char *default_value; /* May be NULL. */
    const char *description;
} Parameter;

/* What a caller of the MBean needs from a security manager. The bean lacks the last kind altogether. */
typedef enum { ACCESS_FREE, ACCESS_PROPERTIES, ACCESS_MONITOR, ACCESS_CONTROL, ACCESS_ATTACHED } CommandAccess;

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    bool (*run)(Thread *t, const Invocation *call);
    CommandAccess access;
    const char *impact, *description;
    const Parameter *parameters; /* Ends with one that has no name. May be NULL. */
    const char *needed_class;    /* Of the boot loader. A release that lacks it lacks the command. May be NULL. */
} DiagnosticCommand;

enum { MOST_PARAMETERS = 24 };

struct Invocation {
    const DiagnosticCommand *command;
    char *values[MOST_PARAMETERS]; /* As given and checked, by the order of the parameters; else NULL. */
    bool is_from_bean;
    FILE *out; /* It is in memory, so the world may be stopped while it is written to. */
};

/* Defines a function for DiagnosticCommand.run. */
#define COMMAND(name) \
    static bool name(__attribute__((unused)) Thread *t, __attribute__((unused)) const Invocation *call)
#define PARAMETERS(...) ((const Parameter[]){__VA_ARGS__, {0}})
#define FOR_EACH_PARAMETER(parameter, command) \
    for (const Parameter *parameter = (command)->parameters; parameter && parameter->name; parameter++)
const char *parameter_type_name(ParameterType type);

/* What was given for one of the command's parameters, or else its default. */
const char *invocation_text(const Invocation *call, const char *name);
bool invocation_is_on(const Invocation *call, const char *name);
int64_t invocation_number(const Invocation *call, const char *name);

/* Parses one line, which it changes, and runs it. A blank one does nothing. */
bool command_run_line(Thread *t, char *line, bool is_from_bean, FILE *out);

/* In the order of their names. The caller frees the items. */
typedef VEC(const DiagnosticCommand *) CommandList;
CommandList commands_list(Thread *t, bool is_from_bean);
/* NULL if there is none. */
const DiagnosticCommand *command_find(Thread *t, const char *name, bool is_from_bean);
void command_describe(const DiagnosticCommand *command, FILE *out);
