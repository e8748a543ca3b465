#!/bin/bash
# A training run stores the classes that it has unloaded, but frees them if it unloads many.
source "$(dirname "$0")/../runner/snapshots.sh"

source_file Host.java <<'END'
import java.lang.management.*;
import java.nio.file.*;
import java.util.function.IntSupplier;

/** Defines Plugin in one loader after another, and calls each from the same few places. */
public class Host extends ClassLoader {
    static int early(IntSupplier plugin) { return plugin.getAsInt(); }
    static int late(IntSupplier plugin) { return plugin.getAsInt(); }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of("plugin/Plugin.class"));
        int rounds = Integer.parseInt(args[0]), sum = 0;
        for (int i = 0; i < rounds; i++) {
            var plugin = (IntSupplier) new Host().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            sum += i == 0 ? early(plugin) : late(plugin);
        }
        System.gc();
        for (int i = 0; i < 10000; i++) sum += early(() -> 1); // Its profile named a class that is gone.
        long used = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getType() == MemoryType.NON_HEAP) used += pool.getUsage().getUsed();
        System.out.println("sum " + sum + ", under 64 MB: " + (used < 64 << 20));
    }
}
END
{
    echo 'public class Plugin implements java.util.function.IntSupplier { public int getAsInt() { return 2; }'
    for method in {1..8}; do echo "static void bulk$method(int x) { $(printf 'x += 1000; %.0s' {1..10000}) }"; done
    echo '}'
} | source_file Plugin.java
compile -d host src/Host.java && compile -d plugin src/Plugin.java || exit

check 0 out 'sum 10002, under 64 MB: true' -Xsnapshot=few.snap -cp host Host 1
check 0 out ' Plugin source: snapshot' -Xsnapshot:restore=few.snap -verbose:class -cp host Host 1

many='sum 10600, under 64 MB: true'
check 0 out "$many" -Xsnapshot:write=many.snap -Xsnapshot:profile -cp host Host 300
check 0 out "$many" -Xsnapshot:restore=many.snap -cp host Host 300
# Here one of the freed classes is an adopted one.
check 0 out "$many" -Xsnapshot:restore=few.snap -Xsnapshot:write=both.snap -cp host Host 300
check 0 out "$many" -Xsnapshot:restore=both.snap -cp host Host 300
finish
