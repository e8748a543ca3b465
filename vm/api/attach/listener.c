/* The socket, and the thread that serves it one connection at a time. Whoever can attach can run any code in the
 * process, so only its own user and root may: the socket's mode says so, and each peer's credentials are checked. */
#include "base/owned_files.h"
#include "base/worker.h"
#include "options.h"
#include "vm/api/attach/attach.h"
#include "vm/api/attach/commands.h"
#include "vm/api/attach/request.h"
#include "vm/core/threads/thread.h"
#include "vm/jdk/management/counter_file.h"
#include "vm/options/flags.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 16, RETRY_MICROS = 100 * 1000, ADVERTISER_STACK_SIZE = 256 * 1024 };

/* A request that comes during boot waits for its end. */
typedef enum { PHASE_BOOTING, PHASE_BOOTING_AND_ASKED, PHASE_READY, PHASE_OPENING } Phase;

typedef char SocketPath[sizeof(struct sockaddr_un){0}.sun_path];

static Phase phase;
static SocketPath socket_path; /* Written once, by whoever first runs under owned_file_make. */
static bool has_listened;      /* Likewise. */
static int listening = -1;     /* The newest socket. Its thread closes it. */
static int unserved = -1;      /* From the thread that has made a socket to the one that will serve it. */

static bool is_trusted(uid_t user) { return user == 0 || user == geteuid(); }

static bool peer_is_trusted(int connection) {
    struct ucred peer;
    return !getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) && is_trusted(peer.uid) &&
           (peer.uid == 0 || peer.gid == getegid());
}

/* -1 once the socket has been shut down, or closed by native code. The caller is blocked. */
static int accept_trusted(int listener) {
    for (;;) {
        const int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0 && peer_is_trusted(connection)) return connection;
        if (connection >= 0)
            close(connection);
        else if (errno == EINVAL || errno == EBADF || errno == ENOTSOCK)
            return -1;
        else if (errno != EINTR)
            usleep(RETRY_MICROS); /* The process is out of descriptors or memory. */
    }
}

static void serve(Thread *t) {
    const int listener = __atomic_exchange_n(&unserved, -1, __ATOMIC_ACQ_REL);
    for (;;) {
        thread_block(t);
        const int connection = accept_trusted(listener);
        thread_unblock(t);
        if (connection < 0) break;
        request_serve(t, connection);
        close(connection);
    }
    /* If it is still the newest, its descriptor has been taken away and may be another file's by now. */
    if (!__sync_bool_compare_and_swap(&listening, listener, -1)) close(listener);
}

static void name_socket(SocketPath path, const char *suffix) {
    snprintf(path, sizeof(SocketPath), ATTACH_FOLDER "/" ATTACH_SOCKET_PREFIX "%d%s", getpid(), suffix);
}

/* A tool connects as soon as it sees the name, so the socket gets that last. Linux gives the file the mode that the
 * socket has when it is bound. Tools insist on the owner's group, which a set-group-id folder would change. */
static bool make_socket(void) {
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    name_socket(draft.sun_path, ".tmp");
    if (!has_listened) name_socket(socket_path, "");
    unlink(draft.sun_path);
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) return false;
    if (fchmod(listener, S_IRUSR | S_IWUSR) || bind(listener, (const struct sockaddr *)&draft, sizeof draft) ||
        listen(listener, BACKLOG) || lchown(draft.sun_path, (uid_t)-1, getegid()) ||
        rename(draft.sun_path, socket_path)) {
        options_warn("No tool can attach: cannot make %s: %m", socket_path);
        unlink(draft.sun_path);
        close(listener);
        return false;
    }
    __atomic_store_n(&unserved, listener, __ATOMIC_RELEASE);
    return has_listened = true;
}

static void sweep_sockets(void) {
    const int folder = open(ATTACH_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    owned_files_sweep(folder, ATTACH_SOCKET_PREFIX);
    close(folder);
}

/* A cleaner of /tmp may have removed the socket. Then a new one takes its place, with a new thread. */
static void start_listening(Thread *t) {
    if (__atomic_load_n(&unserved, __ATOMIC_ACQUIRE) >= 0) return;
    if (__atomic_load_n(&listening, __ATOMIC_ACQUIRE) >= 0 && !access(socket_path, F_OK)) return;
    if (!owned_file_make(OWNED_SOCKET, socket_path, make_socket)) return;
    const int old = __atomic_exchange_n(&listening, unserved, __ATOMIC_ACQ_REL);
    if (old >= 0) shutdown(old, SHUT_RDWR);
    if (thread_try_service(t, "Attach Listener", serve)) return sweep_sockets();
    options_warn("No tool can attach: cannot start another thread");
    unlink(socket_path);
    __atomic_store_n(&listening, -1, __ATOMIC_RELEASE);
    close(__atomic_exchange_n(&unserved, -1, __ATOMIC_ACQ_REL));
}

static void start_listening_once(Thread *t) {
    if (!__sync_bool_compare_and_swap(&phase, PHASE_READY, PHASE_OPENING)) return;
    start_listening(t);
    __atomic_store_n(&phase, PHASE_READY, __ATOMIC_RELEASE);
}

void attach_allow(Thread *t) {
    const bool was_asked = __atomic_exchange_n(&phase, PHASE_READY, __ATOMIC_ACQ_REL) == PHASE_BOOTING_AND_ASKED;
    /* With -Xrs no signal would get here. */
    if ((was_asked || vm_options.reduce_signal_usage || flag_is_on("StartAttachListener")) &&
        !flag_is_on("DisableAttachMechanism"))
        start_listening_once(t);
}

static bool has_trigger_in(const char *folder) {
    char path[64];
    struct stat status;
    snprintf(path, sizeof path, "%s/" ATTACH_TRIGGER_PREFIX "%d", folder, getpid());
    return !lstat(path, &status) && is_trusted(status.st_uid);
}

void attach_answer_quit(Thread *t) {
    if (flag_is_on("DisableAttachMechanism") || !(has_trigger_in(".") || has_trigger_in(ATTACH_FOLDER)))
        commands_dump_data(t);
    else if (!__sync_bool_compare_and_swap(&phase, PHASE_BOOTING, PHASE_BOOTING_AND_ASKED))
        start_listening_once(t);
}

/* An earlier process with this id, as each start of a container has, may have been killed. A tool that saw its socket
 * would not ask for a new one. It makes no file, and is called through owned_file_make only to exclude make_socket. */
static bool remove_inherited_socket(void) {
    SocketPath path;
    name_socket(path, "");
    if (!has_listened) owned_file_remove_unlocked(AT_FDCWD, path);
    return false;
}

static void *advertise(__attribute__((unused)) void *argument) {
    owned_file_make(OWNED_SOCKET, NULL, remove_inherited_socket);
    counter_file_keep();
    return NULL;
}

void attach_advertise(void) { worker_start("thaw-counters", ADVERTISER_STACK_SIZE, advertise, NULL); }
