#!/bin/bash
# Checks that a constant which fails in this run keeps failing, though its stored code was trained on a success and
# another class of its loader resolves the same name later; and that a class with 2^40 paths to one interface loads and thaws.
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
source_file Lattice.java <<'END'
import static org.objectweb.asm.Opcodes.*;

import java.nio.file.*;
import org.objectweb.asm.ClassWriter;

public class Lattice {
    static void write(int access, String name, int level) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V11, access, name, null, "java/lang/Object", level < 0 ? null : new String[] {"A" + level, "B" + level});
        Files.write(Path.of("main", name + ".class"), writer.toByteArray());
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 80; i++) write(ACC_INTERFACE | ACC_ABSTRACT, (i % 2 == 0 ? "A" : "B") + i / 2, i / 2 - 1);
        write(0, "Bottom", 39);
    }
}

class UseLattice {
    public static void main(String[] args) throws Exception {
        Class<?> bottom = Class.forName("Bottom");
        try {
            java.lang.invoke.MethodHandles.lookup().findStaticGetter(bottom, "absent", int.class);
        } catch (NoSuchFieldException e) {
            System.out.println(bottom);
        }
    }
}
END
asm=/usr/share/java/asm.jar
compile -d plugin src/Plugin.java && pack plugin.jar -C plugin .
compile -cp $asm -d main src/{Main,Lattice}.java && check 0 out "" -cp main:$asm Lattice && pack main.jar -C main .

check 0 out 7 -Xsnapshot:write=a.snap -cp main.jar Main
same all 'Main Plugin' '' -cp main.jar Main withhold

check 0 out 'class Bottom' -Xsnapshot:write=a.snap -cp main.jar UseLattice
check 0 out 'Bottom source: snapshot*class Bottom' -Xsnapshot:restore=a.snap -verbose:class -cp main.jar UseLattice
finish
