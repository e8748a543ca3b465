#!/bin/bash
# Checks that the process which writes a snapshot neither depends on the program's libraries nor shows itself to them.
source "$(dirname "$0")/../runner/cli.sh"
is_debug_build && exit

cat >Host.java <<'END'
public class Host {
    static native void holdLocks();

    public static void main(String[] args) throws Exception {
        System.load(new java.io.File("libhost.so").getAbsolutePath());
        new java.io.FileOutputStream("private");
        holdLocks();
        System.out.println("done");
    }
}
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t vm;
static sem_t holding;

static void complain(const char *what) { dprintf(open("noticed", O_WRONLY | O_CREAT | O_APPEND, 0600), "%s\n", what); }
static void on_fork(void) { complain("an atfork handler ran"); }
static void on_child(int number) { complain("SIGCHLD came"); }

static void *hold(void *unused) {
    flockfile(stdin);
    flockfile(stderr);
    sem_post(&holding);
    for (;; usleep(100))
        if (waitpid(-1, NULL, WNOHANG) >= 0) complain("wait found a child");
}

void Java_Host_holdLocks(void) {
    pthread_atfork(on_fork, on_fork, on_fork);
    signal(SIGCHLD, on_child);
    pthread_create(&(pthread_t){0}, NULL, hold, NULL);
    sem_wait(&holding);
}

__attribute__((constructor)) static void start(void) { vm = getpid(); }

/* In the first copies of the VM, the allocator is as if another thread had been inside it at the fork. */
void *__libc_malloc(size_t size);
void *malloc(size_t size) {
    if (vm && getpid() != vm && getenv("LOCKED") && (!mkdir("first", 0700) || !mkdir("second", 0700)))
        for (;;) pause();
    return __libc_malloc(size);
}

/* The VM's own allocator gets its memory here. */
void *mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    const char *fate = vm && getpid() != vm && flags & MAP_NORESERVE ? getenv("FATE") : NULL;
    if (fate && !strcmp(fate, "fault")) *(volatile char *)8 = 0;
    while (fate && !strcmp(fate, "stall")) pause();
    return (void *)(fate ? -1 : syscall(SYS_mmap, at, size, protection, flags, file, offset));
}

/* The writer's last step. */
int fdatasync(int file) {
    char link[32], target[4096];
    for (int other = 0; other < 100; other++) {
        sprintf(link, "/proc/self/fd/%d", other);
        const ssize_t length = readlink(link, target, sizeof target);
        if (length > 0 && (memmem(target, length, "/private", 8) || memmem(target, length, "/out", 4))) complain("a file is held");
    }
    return 0;
}
END
cat >refusing.c <<'END'
#include "refuse.h"
#include <errno.h>

__attribute__((constructor)) static void start(void) { refuse_system_call(SYS_close_range, ENOSYS); }
END
compile Host.java
compile_library host
compile_library refusing

# hosted 'VARIABLE=VALUE...' STATUS STREAM PATTERN OPTION
hosted() {
    rm -rf host.snap first second .cache/thaw/Host*
    THAW=env check "${@:2:3}" LD_PRELOAD=./libhost.so:./librefusing.so $1 "$THAW" "${@:5}" Host
}
is_cached() { "$snapshot_tool" cache | grep -q 'Host.*\.snapshot$'; }

for variable in "" LOCKED=1; do
    hosted "$variable" 0 out done -Xsnapshot=host.snap
    expect "the file is written with '$variable'" [ -s host.snap ]
    hosted "$variable" 0 out done -Xsnapshot
    expect "the cache is written with '$variable'" is_cached
done
expect "two copies got stuck" [ -d second ]

for fate in starve fault stall; do
    hosted FATE=$fate 0 out done -Xsnapshot=host.snap
    expect "a writer that is made to $fate ends in silence" [ ! -s err -a ! -e host.snap ]
done
expect "the program notices nothing: $(sort -u noticed 2>/dev/null)" [ ! -e noticed ]

# Whoever names the file to write learns the cause.
THAW=env check 1 err "ended early: out of native memory" LD_PRELOAD=./libhost.so FATE=starve "$THAW" -Xsnapshot:write=host.snap -version
finish
