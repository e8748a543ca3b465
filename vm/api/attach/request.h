/* One connection to the listener. */
#pragma once
#include "types.h"
#include "vm/api/attach/protocol.h"
#include <stdio.h>

typedef struct {
    const char *operation;
    const char *arguments[ATTACH_ARGUMENT_COUNT]; /* One that is absent is empty. */
} Request;

/* Reads a request from `socket`, carries it out and replies. `t` is blocked while it waits for the tool. */
void request_serve(Thread *t, int socket);

/* Gives false if the reply is to say that it failed. May leave an exception, which is then the reply's last line. */
bool operation_perform(Thread *t, const Request *request, FILE *out);
