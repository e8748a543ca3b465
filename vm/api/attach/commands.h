/* The groups of diagnostic commands, and the work that they share with the listener's older operations. */
#pragma once
#include "base/error.h"
#include "vm/api/attach/command.h"

/* Each ends with a command that has no name. */
extern const DiagnosticCommand vm_commands[], heap_commands[], class_commands[], thread_commands[], agent_commands[];

/* What SIGQUIT does: prints the threads on stdout, and asks the agents for their data. */
void commands_dump_data(Thread *t);
/* As jcmd and jinfo set one. `value` may be NULL. */
bool commands_set_flag(const char *name, const char *value, Error *error);
/* The system's, or those that the JDK keeps for tools, as in a file of properties. */
bool commands_print_properties(Thread *t, bool for_agents, FILE *out);
void commands_print_histogram(Thread *t, FILE *out);
void commands_print_heap(FILE *out);
/* Prints the agent's return code, or else why it was not called, and then gives false. */
bool commands_load_agent(Thread *t, const char *library, bool is_path, const char *options, FILE *out);
/* Calls a static method of the library that gives a byte[], and prints that. */
bool commands_print_bytes_of(Thread *t, Method *method, const Value *args, FILE *out);
