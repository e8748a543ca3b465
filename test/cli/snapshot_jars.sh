#!/bin/bash
# Checks that a snapshot follows the loader through unusual jars, manifests and class paths.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit

source_file 1/app/Main.java <<'END'
package app;

import java.net.*;
import java.nio.file.*;

public class Main {
    /** An argument is a class file or jar for a loader of its own, which takes the one inside it if there is one. */
    public static void main(String[] args) throws Exception {
        ClassLoader loader = Main.class.getClassLoader();
        for (String jar : args) {
            if (jar.equals("load")) {
                Class.forName("lib.Lib");
                continue;
            }
            if (jar.endsWith(".class")) {
                // Generators often give a class the protection domain of another.
                byte[] bytes = Files.readAllBytes(Path.of(jar));
                loader = new ClassLoader(null) {{ defineClass(null, bytes, 0, bytes.length, Main.class.getProtectionDomain()); }};
                continue;
            }
            loader = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()}, null);
            try (java.io.InputStream nested = loader.getResourceAsStream("nested.jar")) {
                if (nested == null) continue;
                Path copy = Files.write(Path.of("unpacked.jar"), nested.readAllBytes());
                loader = new URLClassLoader(new URL[] {copy.toUri().toURL()}, null);
            }
        }
        try {
            Class<?> lib = loader.loadClass("lib.Lib");
            System.out.println(lib.getConstructor().newInstance() + " " + lib.getProtectionDomain().getCodeSource().getLocation());
        } catch (ClassNotFoundException e) {
            System.out.println("absent");
        }
    }
}
END
for version in 1 2; do
    source_file $version/lib/Lib.java <<<"package lib; public class Lib { public String toString() { return \"version $version\"; } }"
    compile -d $version src/$version/*/*.java
    pack lib$version.jar -0 -C $version lib
done
pack app.jar -C 1 app
cat >Zip.java <<'END'
import java.io.*;
import java.nio.file.*;
import java.util.zip.*;

/** Each three arguments make a jar: its name, an entry's name, and the entry's text or "<file". */
public class Zip {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 3) {
            try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[i])))) {
                out.setComment("PK\5\6 is no end, in a comment");
                out.putNextEntry(new ZipEntry(args[i + 1]));
                String text = args[i + 2];
                out.write(text.startsWith("<") ? Files.readAllBytes(Path.of(text.substring(1))) : text.translateEscapes().getBytes());
                for (int n = 0; args[i].startsWith("zip64") && n < 0x10000; n++) out.putNextEntry(new ZipEntry(n + "/"));
            }
        }
    }
}
END
manifest=META-INF/MANIFEST.MF
mkdir -p wild deep/down elsewhere
compile Zip.java && hotspot Zip \
    zip64-1.jar lib/Lib.class '<1/lib/Lib.class' zip64-2.jar lib/Lib.class '<2/lib/Lib.class' \
    outer1.jar nested.jar '<lib1.jar' outer2.jar nested.jar '<lib2.jar' \
    folder.jar $manifest 'Class-Path: 1/\n' no-slash.jar $manifest 'Class-Path: 1\n' \
    unended.jar $manifest 'Class-Path: lib1.jar' twice.jar $manifest 'Class-Path: lib1.jar\nClass-Path: lib2.jar\n' \
    host.jar $manifest "Class-Path: file://localhost$work/li\\n b2.jar\\n" \
    via-link.jar $manifest 'Class-Path: link/up.jar\n' deep/down/up.jar $manifest 'Class-Path: ../lib2.jar\n' \
    near.jar $manifest 'Class-Path: beside.jar\n' far.jar $manifest 'Class-Path: elsewhere/near.jar\n' \
    index.jar META-INF/INDEX.LIST 'JarIndex-Version: 1.0\n\nlib1.jar\nunrelated\n\n'
ln -s deep/down link && ln -s ../near.jar ../lib2.jar elsewhere && mv elsewhere/{lib2,beside}.jar
train() { check 0 out "version 1" -Xsnapshot:write=a.snap "$@"; }

# A script in front changes no class. Wildcards are expanded anew.
train -cp app.jar:later.jar:lib1.jar app.Main
for version in 1 2; do cat <(echo '#!/bin/sh') lib$version.jar >script$version.jar; done
same all lib.Lib "" -cp app.jar:script1.jar app.Main
same part app.Main lib.Lib -cp app.jar:script2.jar app.Main
cp app.jar lib1.jar wild
same all "app.Main lib.Lib" "" -cp 'wild/*' app.Main
cp lib2.jar wild/lib1.jar
same part app.Main lib.Lib -cp 'wild/*' app.Main

# A jar that was missing in training.
cp lib2.jar later.jar
same part app.Main lib.Lib -cp app.jar:later.jar:lib1.jar app.Main

# Each of these manifests leads to the second version, or to none.
for jar in twice.jar host.jar via-link.jar near.jar:far.jar; do same part app.Main lib.Lib -cp app.jar:$jar:lib1.jar app.Main; done
same part app.Main "" -cp app.jar:unended.jar app.Main
same part app.Main "" -cp app.jar:index.jar:lib1.jar app.Main
train -cp app.jar:folder.jar app.Main
same all lib.Lib "" -cp app.jar:no-slash.jar:1 app.Main
same part app.Main "" -cp app.jar:no-slash.jar app.Main

# Zip64, with a comment.
train -cp app.jar:zip64-1.jar app.Main
check_tool 0 out "lib.Lib *application *class path entry 1" classes a.snap
same part app.Main lib.Lib -cp app.jar:zip64-2.jar:zip64-1.jar app.Main

# The jar of the program's own loader, and one inside it, edited with size and time kept.
for name in lib outer; do
    cp ${name}1.jar own.jar && train -cp app.jar app.Main own.jar
    same all lib.Lib "" -cp app.jar app.Main own.jar
    cp ${name}2.jar own.jar && touch -r ${name}1.jar own.jar
    same all app.Main lib.Lib -cp app.jar app.Main own.jar
done

# A class that only claims to be from a jar counts as generated, so its strings are not stored.
train -cp app.jar app.Main 1/lib/Lib.class
expect "a generated string is not stored" [ "$(grep -c 'version 1' a.snap)" = 0 ]
same all lib.Lib "" -cp app.jar app.Main 1/lib/Lib.class
pack both.jar -C 1 . && train -cp both.jar app.Main 1/lib/Lib.class
expect "the same from that jar is" grep -q 'version 1' a.snap
train -cp both.jar app.Main load 1/lib/Lib.class
same all lib.Lib "" -cp both.jar app.Main 1/lib/Lib.class

# A second training run keeps what only the first one's loader defined, with its code; but not a version that it replaced.
train -cp app.jar app.Main lib1.jar
check 0 out absent -Xsnapshot:restore=a.snap -Xsnapshot:write=a.snap -cp app.jar app.Main
check_tool 0 out "lib.Lib *other *by content *2 *2 " classes a.snap
same all lib.Lib "" -cp app.jar app.Main lib1.jar
check 0 out "version 2" -Xsnapshot:restore=a.snap -Xsnapshot:write=a.snap -cp app.jar app.Main lib2.jar
same all lib.Lib "" -cp app.jar app.Main lib2.jar
same all app.Main lib.Lib -cp app.jar app.Main lib1.jar
# A deflated class file is stored for the program's own loader, and serves only the same deflated bytes.
train -cp app.jar app.Main zip64-1.jar
expect "the class file is stored" grep -Eq "class files +[1-9]" <("$snapshot_tool" info a.snap)
same all lib.Lib "" -cp app.jar app.Main zip64-1.jar
same all app.Main lib.Lib -cp app.jar app.Main zip64-2.jar
finish
