#!/bin/bash
# Checks that the built-in loaders find every resource of their modules, also once their searches are filtered.
source "$(dirname "$0")/../runner/cli.sh"

cat >Find.java <<'END'
import java.lang.module.*;
import java.nio.file.Path;
import java.util.*;

public class Find {
    static void find(String name) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        System.out.println(name + " " + loader.resources(name).map(String::valueOf).sorted().toList() + (loader.getResource(name) != null));
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 50; i++) find("absent/" + i);
        if (args.length > 0) { // As some frameworks do.
            ClassLoader loader = ClassLoader.getSystemClassLoader();
            loader.getClass().getMethod("loadModule", ModuleReference.class).invoke(loader, ModuleFinder.of(Path.of(args[0])).find("extra").get());
        }
        // One resource of each folder of the JDK, whether that is a package or not.
        Map<String, String> samples = new TreeMap<>();
        for (ModuleReference module : ModuleFinder.ofSystem().findAll())
            module.open().list().forEach(name -> samples.merge(name.replaceAll("[^/]*$", ""), name, (a, b) -> a.compareTo(b) < 0 ? a : b));
        for (String name : samples.values()) find(name);
        for (String name : List.of("no-package/note.txt", "no-package/", "java", "java/", "/", "")) find(name);
    }
}
END
mkdir -p patch/no-package
echo 'module extra {}' >module-info.java
compile Find.java && compile -d extra module-info.java && touch patch/no-package/note.txt && cp -r patch/no-package extra || exit

# same PATTERN ARGUMENTS...
same() {
    hotspot "${@:2}" >expected
    check 0 out "no-package/note.txt $1" "${@:2}"
    expect "${*:2} finds what HotSpot does" cmp -s expected out
}
same '?]false' Find
same ?file: --patch-module java.sql=patch Find
same ?file: -p extra --add-modules extra Find
same ?file: --add-opens java.base/jdk.internal.loader=ALL-UNNAMED Find extra
finish
