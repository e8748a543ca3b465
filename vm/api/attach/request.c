/* A request is read whole before it is carried out, and its reply is made whole before it is sent. So a slow tool never
 * holds up a stopped world. As on HotSpot, a request that is malformed or too long gets no reply. */
#include "vm/api/attach/request.h"
#include "base/text.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include <ctype.h>
#include <errno.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    LONGEST_NUMBER = 10,
    LONGEST_OPERATION = 16, /* These two hold for version 1. */
    LONGEST_ARGUMENT = 1024,
    LARGEST_REQUEST = 256 * 1024,
    PATIENCE_SECONDS = 10, /* With a tool that sends nothing, while others wait their turn. */
};

typedef enum { READ_WHOLE, READ_MALFORMED, READ_BAD_VERSION } Reading;

typedef struct {
    int socket;
    VEC(char) words;
    Reading reading;
    int status;
    char *reply;
    size_t reply_size;
} Connection;

static bool read_byte(Connection *connection) {
    return TEMP_FAILURE_RETRY(recv(connection->socket, VEC_EXTEND(&connection->words, 1), 1, 0)) == 1;
}

static bool read_word(Connection *connection, size_t longest) {
    for (size_t length = 0; length <= longest && read_byte(connection); length++)
        if (!connection->words.items[connection->words.count - 1]) return true;
    return false;
}

/* -1 if the next word is none. */
static long read_number(Connection *connection) {
    if (!read_word(connection, LONGEST_NUMBER)) return -1;
    connection->words.count = 0;
    char *end;
    const long number = strtol(connection->words.items, &end, 10);
    return isdigit((unsigned char)*connection->words.items) && !*end ? number : -1;
}

static bool read_version_1(Connection *connection) {
    bool is_whole = read_word(connection, LONGEST_OPERATION);
    for (int i = 0; is_whole && i < ATTACH_ARGUMENT_COUNT; i++) is_whole = read_word(connection, LONGEST_ARGUMENT);
    return is_whole;
}

static bool read_version_2(Connection *connection) {
    const long size = read_number(connection);
    if (size < 1 || size > LARGEST_REQUEST) return false;
    while (connection->words.count < (size_t)size)
        if (!read_word(connection, (size_t)size - connection->words.count - 1)) return false;
    return true;
}

static void read_request(void *context) {
    Connection *const connection = context;
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connection->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const long version = read_number(connection);
    if (version == 1 || version == 2)
        connection->reading =
            (version == 1 ? read_version_1 : read_version_2)(connection) ? READ_WHOLE : READ_MALFORMED;
    else
        connection->reading = version < 0 ? READ_MALFORMED : READ_BAD_VERSION;
}

/* The one option of version 2, streaming, is never offered. */
static Request split_words(char *words, size_t size) {
    Request request = {.operation = words};
    const char *next = words + strlen(words) + 1;
    for (int i = 0; i < ATTACH_ARGUMENT_COUNT; i++) {
        request.arguments[i] = next < words + size ? next : "";
        if (next < words + size) next += strlen(next) + 1;
    }
    *strchrnul(words, ' ') = '\0';
    return request;
}

static bool send_all(int socket, const char *bytes, size_t size) {
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = TEMP_FAILURE_RETRY(send(socket, bytes, size, MSG_NOSIGNAL))) < 0) return false;
    return true;
}

static void send_reply(void *context) {
    const Connection *const connection = context;
    char status[16];
    snprintf(status, sizeof status, "%d\n", connection->status);
    if (connection->reading != READ_MALFORMED && send_all(connection->socket, status, strlen(status)))
        send_all(connection->socket, connection->reply, connection->reply_size);
    /* Closing with bytes unread would make the tool's next read fail. */
    shutdown(connection->socket, SHUT_RDWR);
    char rest[1024];
    while (recv(connection->socket, rest, sizeof rest, MSG_DONTWAIT) > 0) continue;
}

static void print_exception(Thread *t, FILE *out) {
    const Ref thrown = exception_take(t);
    Value description = {0};
    const bool is_described = call_virtual(t, KNOWN_METHOD(t, "java/lang/Object", "toString", "()Ljava/lang/String;"),
                                           ARGS({.ref = thrown}), &description) &&
                              description.ref;
    t->exception = 0;
    char *const text = is_described ? string_to_utf8(description.ref) : NULL;
    fprintf(out, "%s\n", text ?: CLASS_JAVA_NAME(object_class(thrown)));
    free(text);
}

static int perform(Thread *t, Connection *connection) {
    FILE *const out = open_memstream(&connection->reply, &connection->reply_size);
    if (!out) return ATTACH_FAILED;
    const Request request = split_words(connection->words.items, connection->words.count);
    const RootScope scope = scope_open(t);
    const bool succeeded = operation_perform(t, &request, out) && !t->exception;
    if (t->exception) print_exception(t, out);
    scope_close(t, scope);
    const bool is_cut = ferror(out);
    return !fclose(out) && !is_cut && succeeded ? ATTACH_OK : ATTACH_FAILED;
}

void request_serve(Thread *t, int socket) {
    Connection connection = {.socket = socket, .status = ATTACH_BAD_VERSION};
    thread_run_blocked(t, read_request, &connection);
    if (connection.reading == READ_WHOLE) connection.status = perform(t, &connection);
    thread_run_blocked(t, send_reply, &connection);
    free(connection.words.items);
    free(connection.reply);
}
