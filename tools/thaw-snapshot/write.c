/* The `write` command: the caller's side of snapshot/write/request.h. */
#include "base/mapped_file.h"
#include "commands.h"
#include "snapshot/write/request.h"
#include "tools/common/process.h"
#include "tools/common/text.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/pidfd.h>
#include <unistd.h>

enum { ANSWER_SECONDS = 30 };

static pid_t parse_pid(const char *text) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > INT_MAX) stop("'%s' is not a process id", text);
    return (pid_t)number;
}

static bool is_thaw(pid_t pid) {
    char *path = memory_format("/proc/%d/exe", pid);
    Bytes program;
    Error error;
    if (!mapped_file_open(path, &program, &error)) stop("cannot look at process %d: %s", pid, error.message);
    const bool has_mark = memmem(program.data, program.length, REQUEST_SOCKET_PREFIX, strlen(REQUEST_SOCKET_PREFIX));
    mapped_file_close(program);
    free(path);
    return has_mark;
}

static bool handles_requests(pid_t pid) {
    static const char key[] = "SigCgt:";
    char *path = memory_format("/proc/%d/status", pid);
    const Words lines = words_read(path);
    unsigned long long caught = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (!strncmp(lines.items[i], key, strlen(key))) caught = strtoull(lines.items[i] + strlen(key), NULL, 16);
        free((char *)lines.items[i]);
    }
    free(lines.items);
    free(path);
    return caught >> (REQUEST_SIGNAL - 1) & 1;
}

static int listen_for(pid_t pid) {
    const int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    const struct sockaddr_un address = request_address(pid);
    if (listener >= 0 && !bind(listener, (const struct sockaddr *)&address, sizeof address) && !listen(listener, 1))
        return listener;
    if (errno == EADDRINUSE) stop("another request to process %d is under way", pid);
    stop("cannot listen for an answer: %m");
}

/* -1 if the process ends or stays silent. Any other process that connects is turned away. */
static int accept_from(int listener, pid_t pid, int process) {
    struct pollfd events[] = {{listener, POLLIN, 0}, {process, POLLIN, 0}};
    while (poll(events, COUNT_OF(events), ANSWER_SECONDS * 1000) > 0 && events[0].revents) {
        const int connection = accept(listener, NULL, NULL);
        struct ucred peer;
        if (connection < 0) stop("cannot take the answer: %m");
        if (!getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) && peer.pid == pid)
            return connection;
        close(connection);
    }
    return -1;
}

static Answer failure(const char *reason) {
    return (Answer){json_pack("{sb so}", "written", false, "reason", json_text(reason)), true};
}

Answer command_write(char **operands) {
    const pid_t pid = parse_pid(operands[0]);
    const int process = pidfd_open(pid, 0); /* So that the signal cannot reach a later process with this id. */
    if (process < 0) stop("cannot find process %d: %m", pid);
    if (!is_thaw(pid)) stop("process %d is not a Thaw VM", pid);
    if (!handles_requests(pid))
        return failure("the VM has no file to write: start it with -Xsnapshot=FILE or -Xsnapshot:write=FILE");
    const int listener = listen_for(pid);
    if (pidfd_send_signal(process, REQUEST_SIGNAL, NULL, 0)) stop("cannot signal process %d: %m", pid);
    const int connection = accept_from(listener, pid, process);
    if (connection < 0)
        return failure("the VM did not answer: it has ended, is stopped, or is in another network namespace");
    RequestReply reply;
    if (recv(connection, &reply, sizeof reply, 0) != sizeof reply) return failure("the VM ended before it had written");
    reply.text[sizeof reply.text - 1] = '\0';
    return reply.written ? (Answer){json_pack("{sb so}", "written", true, "file", json_text(reply.text)), false}
                         : failure(reply.text);
}
