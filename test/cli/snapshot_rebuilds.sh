#!/bin/bash
# Checks that a rebuilt jar costs only the classes that differ, and when the cache writes for it.
source "$(dirname "$0")/../runner/snapshots.sh"
is_debug_build && exit

source_file app/Main.java <<'END'
package app;

public class Main {
    public static void main(String[] args) throws Exception {
        new Many();
        System.out.println(new Word() + " " + new Phrase() + " " + Main.class.getPackage().getImplementationVersion());
        if (args.length > 0) System.out.println(Class.forName("app.Rare").getConstructor().newInstance());
    }
}
END
for version in 1 2; do
    for class in Word Rare; do
        source_file $version/$class.java <<<"package app; public class $class { public String toString() { return \"$class $version\"; } }"
    done
done
source_file app/Phrase.java <<<'package app; class Phrase extends Word {}'
source_file module-info.java <<<'module app {}'
many_classes Many 150 && sed -i 's/^/package app; /' Many.java
compile -d 1 src/module-info.java src/app/*.java src/1/*.java Many.java
compile -d edits src/2/*.java
cp -r 1 2 && cp edits/app/* 2/app
mkdir -p later/META-INF/versions/9/app && cp edits/app/Word.class later/META-INF/versions/9/app
printf 'Main-Class: app.Main\nMulti-Release: true\nImplementation-Version: new\n' >manifest
# build YEAR CLASSES [ARGUMENT...]
build() { pack app.jar --date "$1-01-01T00:00:00Z" "${@:3}" -C "$2" .; }

# What stays of a jar, on the class path and on the module path.
for command in '-cp app.jar app.Main' '-p app.jar -m app/app.Main'; do
    build 2001 1 && check 0 out "Rare 1" -Xsnapshot:write=a.snap $command rare
    build 2002 1 && same part "app.Main app.Word app.Phrase app.Rare" "" $command rare
    build 2002 2 && same part "app.Main app.Many" "app.Word app.Phrase" $command
    # That run has written the file again, and must not have kept the class that it did not use.
    check 0 out "Rare 2" -Xsnapshot:restore=trial.snap $command rare
done
run=(-cp app.jar app.Main rare)
build 2001 1 && check 0 out "Rare 1" -Xsnapshot:write=a.snap "${run[@]}"
build 2001 1 -m manifest && same part "app.Main app.Word" "" "${run[@]}"
explains 1 "uses: part*app.jar has been rebuilt" "${run[@]}"
jar -u -f app.jar -C later META-INF 2>/dev/null && same part app.Main "app.Word app.Phrase" "${run[@]}"
echo unsigned >later/META-INF/A.SF && build 2001 1 && jar -u -f app.jar -C later META-INF/A.SF
same part "" "app.Main app.Word" "${run[@]}"

# A class that moves to another jar is that jar's, and a rebuilt jar can shadow a later one.
mkdir -p rest/app && cp -r 1 most && mv most/app/Rare.class rest/app && pack rest.jar -C rest .
build 2002 most && same part app.Main app.Rare -cp app.jar:rest.jar app.Main rare
cp trial.snap a.snap && build 2003 2 && same part app.Main app.Rare -cp app.jar:rest.jar app.Main rare

# The cache writes nothing while a jar is being worked on, in this checkout or another, and once when it has settled.
writes() {
    check 0 err "] using" -Xsnapshot -verbose:snapshot "$@"
    "$snapshot_tool" cache >listing
    grep -q '] writing' err
}
keeps() { ! writes "$@" && grep -q '] using part of .*/app.Main-' err; }
build 2001 1 && expect "the first run writes" writes "${run[@]}"
build 2002 1 && expect "new times cost no write" keeps "${run[@]}"
expect "the listing names the jar" grep -q "app.jar has been rebuilt" listing
mkdir checkout && cp app.jar checkout && expect "another checkout shares" keeps -cp checkout/app.jar app.Main
build 2003 2
for turn in $(seq 7); do expect "an edit costs no write in run $turn" keeps "${run[@]}"; done
expect "the edit runs" grep -q "Rare 2" out
expect "a jar that has settled is stored" writes "${run[@]}"
check 0 err "] using $XDG_CACHE_HOME/thaw/app.Main-" -Xsnapshot -verbose:snapshot "${run[@]}"
finish
