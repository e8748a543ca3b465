/* The natives behind the DiagnosticCommand MBean. */
#include "vm/api/attach/command.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/options/release.h"

#define BEAN "com/sun/management/internal/DiagnosticCommandImpl"
#define INFO "com/sun/management/internal/DiagnosticCommandInfo"
#define ARGUMENT_INFO "com/sun/management/internal/DiagnosticCommandArgumentInfo"
#define STRING "Ljava/lang/String;"
#define LIST "Ljava/util/List;"

/* The list of commands never changes. */
NATIVE_ALIAS(native_nothing, BEAN ".setNotificationEnabled");

NATIVE(command_names, BEAN ".getDiagnosticCommands") {
    const CommandList commands = commands_list(t, true);
    bool is_made = return_object(result, string_array_new(t, (int32_t)commands.count));
    for (size_t i = 0; is_made && i < commands.count; i++)
        is_made = set_made_element(result->ref, (int32_t)i, string_new(t, commands.items[i]->name));
    free(commands.items);
    return is_made;
}

/* Null for NULL, and while an exception is pending. */
static Value text(Thread *t, const char *bytes) {
    return (Value){.ref = bytes && !t->exception ? string_new(t, bytes) : 0};
}

static Ref parameter_info(Thread *t, const Parameter *parameter, int32_t position) {
    const Value args[] = {text(t, parameter->name),
                          text(t, parameter->description),
                          text(t, parameter_type_name(parameter->type)),
                          text(t, parameter->default_value),
                          {.i = parameter->role == ROLE_MANDATORY},
                          {.i = parameter->role == ROLE_OPTION},
                          {.i = false},
                          {.i = position}};
    if (t->exception) return 0;
    return call_new(t, KNOWN_METHOD(t, ARGUMENT_INFO, "<init>", "(" STRING STRING STRING STRING "ZZZI)V"), args);
}

static Ref parameter_list(Thread *t, const DiagnosticCommand *command) {
    const Ref list = call_new(t, KNOWN_METHOD(t, "java/util/ArrayList", "<init>", "()V"), NULL);
    int32_t position = 0;
    FOR_EACH_PARAMETER(parameter, command) {
        const Ref info = list ? parameter_info(t, parameter, parameter->role == ROLE_OPTION ? -1 : position++) : 0;
        if (!info || !call_direct(t, KNOWN_METHOD(t, "java/util/ArrayList", "add", "(Ljava/lang/Object;)Z"),
                                  ARGS({.ref = list}, {.ref = info}), NULL))
            return 0;
    }
    return list;
}

static Ref command_info(Thread *t, const DiagnosticCommand *command) {
    static const struct {
        const char *class_name, *name, *action;
    } permissions[ACCESS_ATTACHED] = {[ACCESS_PROPERTIES] = {"java.util.PropertyPermission", "*", "read"},
                                      [ACCESS_MONITOR] = {"java.lang.management.ManagementPermission", "monitor"},
                                      [ACCESS_CONTROL] = {"java.lang.management.ManagementPermission", "control"}};
    const Value list = {.ref = parameter_list(t, command)}, is_enabled = {.i = true};
    const Value name = text(t, command->name), description = text(t, command->description),
                impact = text(t, command->impact), permission = text(t, permissions[command->access].class_name),
                target = text(t, permissions[command->access].name),
                action = text(t, permissions[command->access].action);
    if (t->exception) return 0;
    if (!vm_release->has_security_manager)
        return call_new(t, KNOWN_METHOD(t, INFO, "<init>", "(" STRING STRING STRING "Z" LIST ")V"),
                        ARGS(name, description, impact, is_enabled, list));
    return call_new(t, KNOWN_METHOD(t, INFO, "<init>", "(" STRING STRING STRING STRING STRING STRING "Z" LIST ")V"),
                    ARGS(name, description, impact, permission, target, action, is_enabled, list));
}

NATIVE(command_infos, BEAN ".getDiagnosticCommandInfo") {
    const Ref names = args[1].ref;
    if (!return_object(result, array_new(t, KNOWN_CLASS(t, "[L" INFO ";"), array_length(names)))) return false;
    for (int32_t i = 0; i < array_length(names); i++) {
        char *const name = string_to_utf8(array_ref(names, i));
        const DiagnosticCommand *const command = command_find(t, name, true);
        free(name);
        if (!command) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Unknown diagnostic command");
        if (!set_made_element(result->ref, i, command_info(t, command))) return false;
    }
    return true;
}

/* The bean has checked the permission of the first line's command only. */
NATIVE(execute, BEAN ".executeDiagnosticCommand") {
    char *reply = NULL;
    size_t size;
    FILE *const out = open_memstream(&reply, &size);
    if (!out) return throw_new(t, "java/lang/OutOfMemoryError", "no native memory for the command's output");
    char *const line = string_to_utf8(args[1].ref);
    const bool has_run = strchr(line, '\n') ? throw_new(t, EXC_ILLEGAL_ARGUMENT, "Invalid syntax")
                                            : command_run_line(t, line, true, out);
    fclose(out);
    const bool succeeded = has_run && return_object(result, string_from_utf8(t, reply, size));
    free(line);
    free(reply);
    return succeeded;
}
