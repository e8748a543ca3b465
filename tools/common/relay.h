/* Copies a child's stdout from a pipe to a file, and notes when a certain line arrives. */
#pragma once
#include <spawn.h>

typedef struct Relay Relay;

/* Makes the pipe the stdout of the child that `actions` will start. `line_start` must not be empty. */
Relay *relay_open(posix_spawn_file_actions_t *actions, int file, const char *line_start);
/* Copies until the child ends, and releases the relay. Gives now_milliseconds of the line's arrival, or 0. */
double relay_follow(Relay *relay, pid_t child);
