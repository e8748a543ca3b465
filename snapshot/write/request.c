#include "snapshot/write/request.h"
#include "base/memory.h"
#include "process.h"
#include <stdio.h>
#include <unistd.h>

static const char *written_path;
static bool (*write_snapshot)(Thread *t, Error *error);
static int waiting_caller = -1; /* From the dispatcher to the thread that answers. */

struct sockaddr_un request_address(pid_t vm) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, REQUEST_SOCKET_PREFIX "%d", vm);
    return address;
}

static void reply(int caller, bool written, const char *text) {
    RequestReply message = {.written = written};
    snprintf(message.text, sizeof message.text, "%s", text);
    send(caller, &message, sizeof message, MSG_NOSIGNAL);
    close(caller);
}

static void answer(Thread *t) {
    const int caller = __atomic_exchange_n(&waiting_caller, -1, __ATOMIC_ACQ_REL);
    if (caller < 0) return;
    Error error;
    const bool written = write_snapshot(t, &error);
    char *absolute = written ? realpath(written_path, NULL) : NULL;
    reply(caller, written, written ? absolute ?: written_path : error.message);
    free(absolute);
}

/* Anyone can take the socket's name, so its owner must be one who could have sent the signal. */
static int connect_to_caller(void) {
    const int caller = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const struct sockaddr_un address = request_address(getpid());
    struct ucred owner;
    if (caller >= 0 && !connect(caller, (const struct sockaddr *)&address, sizeof address) &&
        !getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &owner, &(socklen_t){sizeof owner}) &&
        (owner.uid == 0 || owner.uid == geteuid()))
        return caller;
    if (caller >= 0) close(caller);
    return -1;
}

static void refuse(int caller, const char *cause) {
    if (caller >= 0) reply(caller, false, cause);
}

/* The dispatcher must stay free, so that SIGTERM is not kept waiting. */
static bool on_signal(Thread *t) {
    const int caller = connect_to_caller();
    if (caller < 0) return false;
    refuse(__atomic_exchange_n(&waiting_caller, caller, __ATOMIC_ACQ_REL), "another request came");
    if (thread_try_service(t, "Snapshot Writer", answer)) return true;
    refuse(__atomic_exchange_n(&waiting_caller, -1, __ATOMIC_ACQ_REL), "the VM cannot start another thread");
    return true;
}

void request_accept(const char *path, bool (*write)(Thread *t, Error *error)) {
    written_path = path;
    write_snapshot = write;
    signals_intercept(REQUEST_SIGNAL, on_signal);
}
