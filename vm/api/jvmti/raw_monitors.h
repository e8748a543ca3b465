/* Locks for agents, which any thread may use in any phase. */
#pragma once
#include <stdbool.h>

/* Agents expect Agent_OnLoad to run on the thread that becomes the main one, which here it need not. Each of the two
 * says when it stands for that thread, so the second holds what the first has entered. */
void raw_monitors_act_as_main(bool is_main);
