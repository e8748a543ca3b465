#!/bin/bash
# Checks that a constant which fails in this run keeps failing, though its stored code was trained on a success and
# another class of its loader resolves the same name later.
source "$(dirname "$0")/../runner/snapshots.sh"

source_file Plugin.java <<'END'
public class Plugin implements java.util.function.IntUnaryOperator {
    static class Late { static int value = 7; }
    static class First { static int use() { return Late.value; } }
    static class Second { static int use() { return Late.value; } }

    public int applyAsInt(int which) { return which == 0 ? First.use() : Second.use(); }
}
END
source_file Main.java <<'END'
import java.net.*;
import java.util.function.IntUnaryOperator;

public class Main {
    public static void main(String[] args) throws Exception {
        var loader = new URLClassLoader(new URL[] {new java.io.File("plugin.jar").toURI().toURL()}) {
            boolean withholds = args.length > 0;

            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!withholds || !name.endsWith("Late")) return super.findClass(name);
                withholds = false;
                throw new ClassNotFoundException(name);
            }
        };
        IntUnaryOperator plugin = (IntUnaryOperator) loader.loadClass("Plugin").getConstructor().newInstance();
        for (int i = 0; i < 4; i++) {
            try {
                System.out.println(plugin.applyAsInt(i % 2));
            } catch (NoClassDefFoundError e) {
                System.out.println(e);
            }
        }
    }
}
END
compile -d plugin src/Plugin.java && pack plugin.jar -C plugin .
compile -d main src/Main.java && pack main.jar -C main .

check 0 out 7 -Xsnapshot:write=a.snap -cp main.jar Main
same all 'Main Plugin' '' -cp main.jar Main withhold
finish
