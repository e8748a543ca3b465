#!/bin/bash
# Checks that the VM keeps its allocator to itself, commits memory as it is used, and survives a refusal.
source "$(dirname "$0")/../runner/cli.sh"

expect "the VM exports no allocator" [ -z "$(nm -D --defined-only "$THAW" | grep -Ew 'malloc|calloc|realloc|free|memalign|mallctl')" ]

cat >Crossing.java <<'END'
public class Crossing {
    static native long exchange(long block, String text);

    public static void main(String[] args) throws Exception {
        System.load(new java.io.File("libcrossing.so").getAbsolutePath());
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        long block = unsafe.reallocateMemory(exchange(unsafe.allocateMemory(100), "crossed"), 1 << 20);
        System.out.println("it holds " + (char) unsafe.getByte(block));
        unsafe.freeMemory(block);
    }
}
END
cat >crossing.c <<'END'
#include <jni.h>
#include <stdlib.h>
#include <string.h>

jlong Java_Crossing_exchange(JNIEnv *env, jclass cls, jlong block, jstring text) {
    free((void *)block);
    const char *chars = (*env)->GetStringUTFChars(env, text, NULL);
    char *copy = strdup(chars);
    free((void *)chars);
    return (jlong)copy;
}
END
compile -XDignore.symbol.file Crossing.java
compile_library crossing
check 0 out "it holds c" Crossing
THAW=env check 0 out "it holds c" LD_PRELOAD=libjemalloc.so.2 "$THAW" Crossing
THAW=env check 0 out "it holds c" MALLOC_CONF=unheard:true "$THAW" Crossing
expect "the user's settings are not for the VM's jemalloc" [ "$(grep -c jemalloc err)" = 0 ]

cat >Filling.java <<'END'
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** Uses up one kind of memory, and carries on. */
public class Filling extends ClassLoader {
    static class Sample {}

    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    static Object take(String kind, byte[] sample) {
        switch (kind) {
            case "arrays": return new byte[300_000];
            case "objects": return new Object[] {new long[20], new long[20], new long[20]};
            case "classes": return new Filling().defineClass(null, sample, 0, sample.length);
            default:
                Thread thread = new Thread(() -> { for (;;) LockSupport.park(); });
                thread.setDaemon(true);
                thread.start();
                return thread;
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("stack")) {
            System.out.println("depth " + depth(Integer.parseInt(args[1])));
            return;
        }
        byte[] sample = Files.readAllBytes(Path.of(args[0].equals("classes") ? "Wide.class" : "Filling.class"));
        LinkedList<Object> kept = new LinkedList<>();
        try {
            for (;;) kept.add(take(args[0], sample));
        } catch (OutOfMemoryError e) {
            int count = kept.size();
            kept = null;
            System.gc();
            System.out.println(count >= Integer.parseInt(args[1]) ? "refused in time" : "refused after only " + count);
        }
    }
}
END
{ echo 'class Wide {' && seq -f 'void method%g() {}' 2000 && echo '}'; } >Wide.java
compile Filling.java Wide.java

# The reserved heap is twenty times the limit.
limited() { THAW=prlimit check "${@:1:3}" --data=$((200 << 20)) "$THAW" -Xmx4g "${@:4}"; }
limited 0 out "refused in time" Filling arrays 300
limited 0 out "refused in time" Filling objects 150000
limited 0 out "refused in time" Filling classes 100
limited 0 out "refused in time" Filling threads 80
limited 0 out "depth 20000" -Xss4m Filling stack 20000
limited 1 err "OutOfMemoryError: unable to commit memory for the thread's stack" -Xss64m Filling stack 100000000
finish
