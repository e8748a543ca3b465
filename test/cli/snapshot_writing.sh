#!/bin/bash
# Checks that a write leaves the old file or a whole new one whatever happens, and does no harm to a VM that goes on.
source "$(dirname "$0")/../runner/cli.sh"

cat >Server.java <<'END'
import java.io.*;
import java.nio.file.*;
import java.util.function.Supplier;

/** Answers each line of its input with one line. */
public class Server extends ClassLoader {
    static volatile boolean refusing;

    Server() { super(Server.class.getClassLoader()); }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (refusing && name.equals("java.util.ArrayDeque")) throw new ClassNotFoundException(name);
        return super.loadClass(name, resolve);
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = new FileInputStream("plugin/" + name + ".class")) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException absent) {
            throw new ClassNotFoundException(name);
        }
    }

    @SuppressWarnings("unchecked")
    static Supplier<String> plugin() {
        try {
            return (Supplier<String>) new Server().loadClass("Plugin").getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void keepLoading() {
        Thread thread = new Thread(() -> {
            for (int i = 0; i < 3000; i++) {
                plugin().get();
                java.util.concurrent.locks.LockSupport.parkNanos(200_000);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static class Late { static String get() { return "late"; } }

    public static void main(String[] args) throws Exception {
        Supplier<String> plugin = plugin();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready " + plugin.get());
        for (String line; (line = in.readLine()) != null; System.out.println(line)) {
            if (line.equals("late")) line = Late.get();
            if (line.equals("load")) for (int i = 0; i < 3; i++) keepLoading();
            if (line.equals("unload")) for (int i = 0; i < 3; System.gc(), i++) plugin().get();
            if (!line.equals("refuse")) continue;
            refusing = true;
            try {
                line = plugin.toString();
            } catch (NoClassDefFoundError e) {
                line = "refused";
            }
        }
    }
}
END
cat >Plugin.java <<'END'
public class Plugin implements java.util.function.Supplier<String> {
    public String get() { return "plugin"; }
    public String toString() { return new java.util.ArrayDeque<>().toString(); }
}
END
compile -d app Server.java Plugin.java
mkdir plugin store && mv app/Plugin.class plugin
app=(-cp app Server)
exec </dev/null

# serve OPTIONS...: starts the server as $server, and waits until it is up. It ends when `hang_up` closes its input.
mkfifo requests replies
serve() {
    exec 3>&- 4<&-
    "$THAW" "$@" "${app[@]}" <requests >replies 2>server.err &
    server=$!
    exec 3>requests 4<replies
    expect "the server starts" hears 'ready plugin'
}
hears() { read -r -t 60 -u 4 line && [ "$line" = "$1" ]; }
answers() { echo "$1" >&3 && hears "${2:-$1}"; }
ends_with() { { wait "$server"; } 2>/dev/null; [ $? = "$1" ]; }
hang_up() { exec 3>&- && expect "the server ends well" ends_with 0; }
holds_only() { [ "$(ls -A "$1" | xargs)" = "$2" ]; }
is_used() { check 0 out "$1 source: snapshot*ready plugin" -Xsnapshot:restore="$2" -verbose:class "${app[@]}"; }

# A server writes when asked, while other threads load classes, and then sees none of the writer's guesses.
serve -Xsnapshot=store/a.snap
expect "threads load classes" answers load
check_tool 0 out "file: $work/store/a.snap" write $server
is_used Plugin store/a.snap
expect "its loader is still asked" answers refuse refused
kill -TERM $server
rm store/a.snap
expect "SIGTERM keeps its status" ends_with 143
is_used Plugin store/a.snap
is_debug_build && { finish; exit; }

# So does one that started from the file, which it replaces under itself.
serve -Xsnapshot=store/a.snap -verbose:snapshot
expect "the snapshot is used" grep -q 'snapshot\] using store/a.snap' server.err
expect "a class is loaded" answers late
expect "others are unloaded" answers unload
check_tool 0 out '"written": true' write --json $server
check 0 out 'Server$Late source: snapshot' -Xsnapshot:restore=store/a.snap -verbose:class "${app[@]}" <<<late
cp store/a.snap good.snap
rm store/a.snap && echo precious >store/a.snap
check_tool 1 out "reason: cannot write snapshot store/a.snap: a file that is no snapshot" write $server
expect "the server goes on from its deleted file" answers refuse refused
hang_up

# Nothing else is asked, or hurt.
serve -Xsnapshot:restore=good.snap
check_tool 1 out "has no file to write" write $server
hang_up
check_tool 2 err "process $$ is not a Thaw VM" write $$
check_tool 2 err "cannot find process" write $server
check_tool 2 err "'12x' is not a process id" write 12x

# kill -9 in mid-write, of the VM or of its writing process.
writer_of_server() { for _ in {1..3000}; do writer=$(cat /proc/$server/task/*/children) && [ "$writer" ] && return; done 2>/dev/null; }
is_gone() { for _ in {1..500}; do grep -qs '^State:.[^Z]' /proc/$1/status || return 0; sleep 0.02; done; false; }
rm store/a.snap && cp good.snap store/a.snap
# On a busy machine a write may be over before the signal comes, and is then tried again.
kills_vm() {
    serve -Xsnapshot:write=store/a.snap
    exec 3>&-
    writer_of_server && kill -KILL $server
    ends_with 137
}
kills_writer() {
    rm -f store/b.snap
    serve -Xsnapshot=store/b.snap
    exec 3>&-
    writer_of_server && kill -KILL $writer
    expect "the writer's death does not change the status" ends_with 0
    [ ! -e store/b.snap ]
}
thrice() { "$@" || "$@" || "$@"; }
expect "the VM is killed" thrice kills_vm
expect "its writer ends with it" is_gone $writer
expect "the writer is killed" thrice kills_writer
expect "nor the output" [ ! -s server.err ]
expect "no litter is left by kill -9" holds_only store a.snap
is_used Server store/a.snap

# The same at the worst instant, when the new file has a name of its own. Also where every new file needs one.
cat >killer.c <<'END'
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t vm;
__attribute__((constructor)) static void start(void) { vm = getpid(); }

int rename(const char *from, const char *to) {
    if (getpid() != vm) kill(getenv("KILL_GROUP") ? -vm : getpid(), SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    if ((flags & O_TMPFILE) == O_TMPFILE && getenv("NO_TMPFILE")) return errno = EOPNOTSUPP, -1;
    return openat(AT_FDCWD, path, flags, va_arg(rest, mode_t));
}
END
compile_library killer
becomes_tidy() { for _ in {1..500}; do holds_only store a.snap && return; sleep 0.02; done; false; }
for files in TMPFILE=1 NO_TMPFILE=1; do
    killed=(env $files LD_PRELOAD=./libkiller.so "$THAW" -Xint -Xsnapshot:write=store/a.snap -version)
    "${killed[@]}" 2>err
    expect "the writer is killed with $files" grep -q 'ended early: Killed' err
    expect "the VM tidies up after its writer with $files" holds_only store a.snap
    KILL_GROUP=1 setsid "${killed[@]}" 2>/dev/null &
    server=$!
    expect "the VM's group is killed with $files" ends_with 137
    expect "the writer outlives the group with $files" becomes_tidy
    check 0 err "" -Xsnapshot:restore=store/a.snap -version
done

# A limit on the size of files stands in for a full disk.
cp store/a.snap before.snap
limited() { (ulimit -f 256 && "$@" && finish); }
expect "a full disk is reported" limited check 1 err "cannot fill the file" -Xint -Xsnapshot:write=store/a.snap -version
expect "a full disk leaves the old file" cmp -s before.snap store/a.snap

# Eight writers at once, after one that was killed between the file's two names.
cp good.snap store/a.snap.thaw-new
writers=()
for _ in {1..8}; do "$THAW" -Xsnapshot:write=store/a.snap -version 2>/dev/null & writers+=($!); done
for writer in "${writers[@]}"; do expect "each writer succeeds" wait "$writer"; done
check 0 err "" -Xsnapshot:restore=store/a.snap -version
expect "no litter is left by a full disk or a race" holds_only store a.snap

# A symbolic link is followed, even to nothing, and the umask counts.
ln -s b.snap store/link && ln -s store/link link
umask 077
check 0 err "" -Xsnapshot:write=link -version
umask 022
expect "the links stay" [ -L link -a -L store/link -a "$(stat -c %a store/b.snap)" = 400 ]
check 0 err "snapshot\] using link" -Xsnapshot=link -verbose:snapshot -version
ln -s circle circle && mkfifo pipe
check 1 err "Too many levels of symbolic links" -Xsnapshot:write=circle -version
for place in store pipe; do check 1 err "no snapshot is in its place" -Xsnapshot:write=$place -version; done

# A folder that not even root can write to costs one line, and the default snapshot serves.
check 0 out "java.lang.Object source: snapshot*ready plugin" -Xsnapshot=/proc/self/a.snap -verbose:class "${app[@]}"
expect "it costs one line" [ "$(grep -c 'Warning: cannot write snapshot /proc/self/a.snap' err) $(wc -l <err)" = "1 1" ]

# Another user's file is not trusted unasked. Only root can make one.
if cp good.snap foreign.snap && chown 12345 foreign.snap 2>/dev/null; then
    check_tool 1 out "another user owns it" explain foreign.snap -Xsnapshot=foreign.snap "${app[@]}"
    is_used Server foreign.snap
fi
finish
