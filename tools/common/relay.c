#include "relay.h"
#include "process.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/pidfd.h>
#include <unistd.h>

enum { PIPE_SIZE = 65536 };

struct Relay {
    int read_end, write_end, file;
    const char *line_start;
    const char *wanted; /* What this line has yet to match of line_start; NULL if it starts otherwise. */
    double arrival;
};

Relay *relay_open(posix_spawn_file_actions_t *actions, int file, const char *line_start) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) stop("cannot make a pipe: %m");
    posix_spawn_file_actions_adddup2(actions, ends[1], STDOUT_FILENO);
    Relay *relay = memory_allocate(sizeof *relay);
    *relay = (Relay){ends[0], ends[1], file, line_start, .wanted = line_start};
    return relay;
}

static void look_at(Relay *relay, char byte) {
    if (byte == '\n')
        relay->wanted = relay->line_start;
    else if (!relay->wanted || *relay->wanted != byte)
        relay->wanted = NULL;
    else if (!*++relay->wanted)
        relay->arrival = now_milliseconds();
}

static void copy_some(Relay *relay) {
    char block[PIPE_SIZE];
    const ssize_t length = read(relay->read_end, block, sizeof block);
    for (ssize_t i = 0; i < length && !relay->arrival; i++) look_at(relay, block[i]);
    if (length < 0 || write(relay->file, block, (size_t)length) != length) stop("cannot copy a run's output: %m");
}

/* The end of the pipe would be no sign that the child has ended, as its own children may hold it open. */
double relay_follow(Relay *relay, pid_t child) {
    struct pollfd events[] = {{relay->read_end, .events = POLLIN}, {pidfd_open(child, 0), .events = POLLIN}};
    const struct pollfd *output = &events[0], *end = &events[1];
    if (end->fd < 0) stop("cannot watch a run: %m");
    while (output->revents || !end->revents) {
        if (poll(events, COUNT_OF(events), -1) < 0 && errno != EINTR) stop("cannot watch a run: %m");
        if (output->revents) copy_some(relay);
    }
    close(end->fd), close(relay->read_end), close(relay->write_end);
    const double arrival = relay->arrival;
    free(relay);
    return arrival;
}
