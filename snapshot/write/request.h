/* How `thaw-snapshot write` asks a running VM for a snapshot. The caller listens on a socket that is named after the
 * VM's process and sends it a signal. The VM connects, writes its snapshot, and sends one message: a RequestReply. So a
 * VM has no socket or thread for this until it is asked, and only who may signal it can ask. */
#pragma once
#include "base/error.h"
#include "types.h"
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>

/* A process that does not handle it ignores it. */
enum { REQUEST_SIGNAL = SIGURG };
/* Its presence in an executable tells the caller that this is a VM which understands. */
#define REQUEST_SOCKET_PREFIX "thaw-snapshot-request/"

/* The same in every build. */
typedef struct {
    bool written;
    char text[4095]; /* The file's path, or the cause of the failure. */
} RequestReply;

/* In the abstract namespace, which leaves no file behind. */
struct sockaddr_un request_address(pid_t vm);

/* From now on each request runs `write` on a thread of its own. Keeps `path`, which is where that writes. */
void request_accept(const char *path, bool (*write)(Thread *t, Error *error));
