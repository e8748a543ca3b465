/* The command that a report gives for a cell that failed. */
#pragma once
#include "result.h"

/* Runs the result's cell again, and what it needs, from any folder. Release it with free. */
char *reproduce_command(const Settings *settings, const Result *result);
