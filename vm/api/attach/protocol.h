/* HotSpot's attach protocol on Linux. A tool looks for the VM's socket. If there is none, it leaves a trigger file in
 * the VM's working folder or in /tmp, sends SIGQUIT, and waits for the socket to appear. Each connection carries one
 * request, in words that end with a zero byte:
 *
 *     "1", the operation, exactly three arguments
 *     "2", the size of the rest, the operation with options after a space, any number of arguments
 *
 * The reply is a line with a status, and then text up to the end of the stream. */
#pragma once

#define ATTACH_FOLDER "/tmp"
/* The process id follows each. */
#define ATTACH_SOCKET_PREFIX ".java_pid"
#define ATTACH_TRIGGER_PREFIX ".attach_pid"

enum { ATTACH_OK = 0, ATTACH_FAILED = -1, ATTACH_BAD_VERSION = 101 };
enum { ATTACH_ARGUMENT_COUNT = 3 };

/* Thaw's own diagnostic command, and what precedes the file's path in its reply. */
#define SNAPSHOT_COMMAND "Snapshot.write"
#define SNAPSHOT_WRITTEN "Snapshot written to "
