/* The `write` command: attaches as jcmd does, and runs the diagnostic command that writes a snapshot. */
#include "base/clock.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "commands.h"
#include "tools/common/process.h"
#include "tools/common/text.h"
#include "vm/api/attach/protocol.h"
#include "vm/jdk/management/counter_file.h"
#include "vm/jdk/management/counters.h"
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { ANSWER_MILLIS = 30 * 1000, RETRY_MILLIS = 5 };

typedef struct {
    pid_t pid, inner_pid;
    int handle; /* So that the signal cannot reach a later process with this id. */
} Target;

static pid_t parse_pid(const char *text) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > INT_MAX) stop("'%s' is not a process id", text);
    return (pid_t)number;
}

/* SIGQUIT would end most other programs. */
static bool is_thaw(pid_t pid) {
    char *path = memory_format("/proc/%d/exe", pid);
    Bytes program;
    Error error;
    if (!mapped_file_open(path, &program, &error)) stop("cannot look at process %d: %s", pid, error.message);
    const bool has_mark = memmem(program.data, program.length, SNAPSHOT_WRITTEN, strlen(SNAPSHOT_WRITTEN));
    mapped_file_close(program);
    free(path);
    return has_mark;
}

static bool catches_quit(pid_t pid) {
    static const char key[] = "SigCgt:";
    char *path = memory_format("/proc/%d/status", pid);
    const Words lines = words_read(path);
    unsigned long long caught = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (text_starts_with(lines.items[i], key)) caught = strtoull(lines.items[i] + strlen(key), NULL, 16);
        free((char *)lines.items[i]);
    }
    free(lines.items);
    free(path);
    return caught >> (SIGQUIT - 1) & 1;
}

static bool forbids_attaching(pid_t pid) {
    Bytes counters;
    if (!counter_file_map(pid, &counters)) return false;
    const char *const capabilities = counters_find_text(counters, CAPABILITIES_COUNTER);
    const bool forbids = capabilities && *capabilities == '0';
    mapped_file_close(counters);
    return forbids;
}

/* -1 unless the target itself listens there. Anyone can make a socket of that name. */
static int try_to_connect(const Target *target) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/%d/root" ATTACH_FOLDER "/" ATTACH_SOCKET_PREFIX "%d",
             target->pid, target->inner_pid);
    const int connection = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connection < 0) stop("cannot make a socket: %m");
    struct ucred peer;
    if (!connect(connection, (const struct sockaddr *)&address, sizeof address) &&
        !getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) && peer.pid == target->pid)
        return connection;
    close(connection);
    return -1;
}

/* For the caller to remove and free. */
static char *leave_trigger(const Target *target) {
    static const char *const folders[] = {"root" ATTACH_FOLDER, "cwd"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *const folder = memory_format("/proc/%d/%s", target->pid, folders[i]);
        char *const path = memory_format("%s/" ATTACH_TRIGGER_PREFIX "%d", folder, target->inner_pid);
        free(folder);
        const int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0600);
        if (file >= 0 && !close(file)) return path;
        free(path);
    }
    stop("cannot ask process %d to listen: %m", target->pid);
}

/* -1 if the process ends or stays silent. One that is only starting gets the signal once it has a handler. */
static int ask_and_connect(const Target *target) {
    char *const trigger = leave_trigger(target);
    const Deadline deadline = deadline_after_millis(ANSWER_MILLIS);
    int connection = -1;
    for (bool was_asked = false; connection < 0 && !deadline_has_passed(deadline);) {
        if (!was_asked) was_asked = catches_quit(target->pid) && !pidfd_send_signal(target->handle, SIGQUIT, NULL, 0);
        if (poll(&(struct pollfd){target->handle, POLLIN, 0}, 1, RETRY_MILLIS) > 0) break;
        connection = try_to_connect(target);
    }
    unlink(trigger);
    free(trigger);
    return connection;
}

static Answer failure(const char *reason) {
    return (Answer){json_pack("{sb so}", "written", false, "reason", json_text(reason)), true};
}

static Answer request_snapshot(int connection) {
    static const char request[] = "1\0jcmd\0" SNAPSHOT_COMMAND "\0\0", success[] = "0\n" SNAPSHOT_WRITTEN;
    char reply[2 * PATH_MAX] = "";
    if (send(connection, request, sizeof request, MSG_NOSIGNAL) > 0)
        recv(connection, reply, sizeof reply - 1, MSG_WAITALL);
    if (!text_ends_with(reply, "\n")) return failure("the VM ended before it had written");
    reply[strlen(reply) - 1] = '\0';
    if (text_starts_with(reply, success))
        return (Answer){json_pack("{sb so}", "written", true, "file", json_text(reply + strlen(success))), false};
    const char *const after_exception = strstr(reply, ": ");
    return failure(after_exception ? after_exception + strlen(": ") : reply);
}

Answer command_write(char **operands) {
    const pid_t pid = parse_pid(operands[0]);
    const Target target = {pid, counter_file_inner_pid(pid), pidfd_open(pid, 0)};
    if (target.handle < 0) stop("cannot find process %d: %m", pid);
    if (!is_thaw(pid)) stop("process %d is not a Thaw VM", pid);
    if (forbids_attaching(pid)) return failure("the VM was started with -XX:+DisableAttachMechanism");
    int connection = try_to_connect(&target);
    if (connection < 0) connection = ask_and_connect(&target);
    return connection < 0 ? failure("the VM did not answer: it has ended, is stopped, or lets no tool attach")
                          : request_snapshot(connection);
}
