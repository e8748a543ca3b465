/* The commands that load agents, and that start and stop the JDK's JMX servers. */
#include "base/text.h"
#include "vm/api/attach/commands.h"
#include "vm/api/jvmti/agents.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"

#define AGENT "jdk/internal/agent/Agent"

bool commands_load_agent(Thread *t, const char *library, bool is_path, const char *options, FILE *out) {
    int status;
    Error error;
    const bool was_called = agent_attach(t, library, is_path, options, &status, &error);
    if (was_called)
        fprintf(out, "return code: %d\n", status);
    else
        fprintf(out, "%s\n", error.message);
    return was_called;
}

COMMAND(load_agent) {
    const char *const path = invocation_text(call, "library path"), *const options =
                                                                        invocation_text(call, "agent option");
    if (text_ends_with(path, ".jar")) {
        char *const joined = options ? memory_format("%s=%s", path, options) : NULL;
        commands_load_agent(t, "instrument", false, joined ?: path, call->out);
        free(joined);
    } else {
        commands_load_agent(t, path, true, options, call->out);
    }
    return !t->exception;
}

COMMAND(request_dump) {
    agents_request_data_dump(t);
    return true;
}

static bool call_agent(Thread *t, const char *name, const char *descriptor, const Value *args, Value *result) {
    return agents_load_module(t, "jdk.management.agent") &&
           call_direct(t, known_method(t, AGENT, name, descriptor), args, result);
}

COMMAND(start_local) { return call_agent(t, "startLocalManagementAgent", "()V", NULL, NULL); }
COMMAND(stop_remote) { return call_agent(t, "stopRemoteManagementAgent", "()V", NULL, NULL); }

COMMAND(start_remote) {
    char *joined = memory_format("%s", "");
    FOR_EACH_PARAMETER(parameter, call->command) {
        const char *const value = invocation_text(call, parameter->name);
        if (!value) continue;
        char *const longer =
            memory_format("%s%scom.sun.management.%s=%s", joined, *joined ? "," : "", parameter->name, value);
        free(joined);
        joined = longer;
    }
    const Ref settings = string_new(t, joined);
    free(joined);
    return settings &&
           call_agent(t, "startRemoteManagementAgent", "(Ljava/lang/String;)V", ARGS({.ref = settings}), NULL);
}

COMMAND(print_status) {
    Value status;
    if (!call_agent(t, "getManagementAgentStatus", "()Ljava/lang/String;", NULL, &status)) return false;
    char *const text = string_to_utf8(status.ref);
    fprintf(call->out, "%s\n", text);
    free(text);
    return true;
}

#define PROPERTY(name, type) \
    { name, ROLE_OPTION, PARAMETER_##type, NULL, "As com.sun.management." name }

const DiagnosticCommand agent_commands[] = {
    {"JVMTI.agent_load", load_agent, ACCESS_CONTROL, "Low", "Loads a native agent, or a Java agent's jar.",
     .parameters = PARAMETERS({"library path", ROLE_MANDATORY, PARAMETER_STRING, NULL, "The agent's absolute path"},
                              {"agent option", ROLE_OPTIONAL, PARAMETER_STRING, NULL, "What to pass to it"})},
    {"JVMTI.data_dump", request_dump, ACCESS_MONITOR, "High", .description = "Asks the agents to dump their data."},
    {"ManagementAgent.start", start_remote, ACCESS_ATTACHED, "Low", "Starts the remote JMX server.",
     .parameters = PARAMETERS(
         PROPERTY("config.file", STRING), PROPERTY("jmxremote.host", STRING), PROPERTY("jmxremote.port", STRING),
         PROPERTY("jmxremote.rmi.port", STRING), PROPERTY("jmxremote.ssl", STRING),
         PROPERTY("jmxremote.registry.ssl", STRING), PROPERTY("jmxremote.authenticate", STRING),
         PROPERTY("jmxremote.password.file", STRING), PROPERTY("jmxremote.access.file", STRING),
         PROPERTY("jmxremote.login.config", STRING), PROPERTY("jmxremote.ssl.enabled.cipher.suites", STRING),
         PROPERTY("jmxremote.ssl.enabled.protocols", STRING), PROPERTY("jmxremote.ssl.need.client.auth", STRING),
         PROPERTY("jmxremote.ssl.config.file", STRING), PROPERTY("jmxremote.autodiscovery", STRING),
         PROPERTY("jdp.port", INT), PROPERTY("jdp.address", STRING), PROPERTY("jdp.source_addr", STRING),
         PROPERTY("jdp.ttl", INT), PROPERTY("jdp.pause", INT), PROPERTY("jdp.name", STRING))},
    {"ManagementAgent.start_local", start_local, ACCESS_ATTACHED, "Low", .description = "Starts the local JMX server."},
    {"ManagementAgent.status", print_status, ACCESS_ATTACHED, "Low", .description = "Says which JMX servers run."},
    {"ManagementAgent.stop", stop_remote, ACCESS_ATTACHED, "Low", .description = "Stops the remote JMX server."},
    {0}};
