#!/bin/bash
# Packs programs with the thaw-pack beside $THAW, and runs the folder and its container image.
changelog=$(realpath "$(dirname "$0")/../../CHANGELOG.md")
source "$(dirname "$0")/../runner/cli.sh"
is_debug_build && exit
pack() { THAW=$THAW-pack check "$@"; }

version=$(sed -n '/^## /{s///p;q}' "$changelog")
pack 0 out "thaw-pack $version" --version
expect "--version ends with the changelog's version" test "$("$THAW" --version | tail -n 1)" = "Thaw $version"
expect "-version has only Java's" test "$("$THAW" -version 2>&1 | grep -cF "Thaw $version")" = 0

mkdir -p "my source/lib" && cd "my source" || exit
cat >Tool.java <<'END'
package app;
public class Tool {
    public static void main(String[] words) throws Exception {
        switch (words[0]) {
        case "reflect" -> System.out.print(Class.forName("java.util.logging.Level").getField("INFO").get(null));
        case "library" -> System.out.print(Class.forName("lib.Library").getName());
        case "fail" -> throw new IllegalStateException("no luck");
        case "serve" -> {
            new java.io.File(words[1]).createNewFile();
            Thread.sleep(100_000);
        }
        case "read" -> System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of(System.getProperty("data"))));
        default -> System.out.print(String.join("|", words) + "|" + System.getProperty("text") + "|" + Long.bitCount(words.length));
        }
    }
}
END
echo 'package lib; public class Library { javax.script.Bindings neverLoaded; }' >Library.java
echo 'module app { requires java.security.sasl; }' >module-info.java
compile -d classes Tool.java Library.java && compile -d modules/app module-info.java Tool.java || exit
jar -c -f lib/library.jar -C classes lib
jar -c -f tool.jar -e app.Tool -m <(echo 'Class-Path: lib/library.jar') -C classes app
echo included >data.txt
cd "$work" || exit
jar=(-- -jar "my source/tool.jar")
serve='tool serve ready & until [ -e ready ]; do sleep 0.01; done; rm ready'

umask 077
pack 0 err "Training: tool reflect*Training: tool library*Checking*Packed $work/tool/bin/tool" --name tool \
    --train 'tool reflect' --train 'tool library; tool echo' --train "$serve" --include "my source/data.txt" --oci tool.tar \
    -- $'-Dtext=a "b" \\ #c\nd' '-Ddata=$APPDIR/data.txt' "${jar[@]:1}"
expect "everyone may read it" test -z "$(find tool ! -type l ! -perm -o=r -o -type d ! -perm -o=x)"
THAW=tool/bin/java check 0 out "" --list-modules
expect "it has the modules that were used or are named, and no more" \
    test "$(cut -d @ -f 1 out | xargs)" = "java.base java.logging java.scripting"
check_tool 0 out '"cpu_features": 0,' info --json tool/launch/tool.snapshot

mv tool "moved tool" && ln -s "moved tool/bin/tool" link && mv "my source" source
export JAVA_HOME=/nowhere
JDK_JAVA_OPTIONS=-wrong CLASSPATH=/nowhere THAW=./link check 0 out $'-version|@file|$APPDIR|a "b" \\\\ #c\nd|2' -version @file '$APPDIR'
THAW=./link check 0 out included read
for job in reflect:java.util.logging.Level library:lib.Library; do
    THAW_OPTIONS=-verbose:class THAW=./link check 0 out "${job#*:} source: snapshot" "${job%:*}"
done
THAW="moved tool/bin/java" check 0 out "app.Tool source: snapshot*x|null|1" -verbose:class -jar "moved tool/app/tool.jar" x
THAW="moved tool/bin/java" check 0 out "x|null|1" -cp "moved tool/app/tool.jar" app.Tool x
export JAVA_HOME=$jdk

mkdir image && tar -xf tool.tar -C image
THAW=umoci check 0 out "" unpack --rootless --image image:tool:latest bundle
expect "the image starts the tool" grep -q '"/opt/tool/bin/tool"' bundle/config.json
bare=(--root bundle/rootfs /opt/tool/bin/tool)
if [ "$(id -u)" = 0 ]; then bare=(--setuid 65532 --setgid 65532 "${bare[@]}"); else bare=(--map-root-user "${bare[@]}"); fi
# Some systems let no ordinary user change the root.
if unshare "${bare[@]::${#bare[@]}-3}" --root / true 2>/dev/null; then
    THAW_OPTIONS=-verbose:snapshot THAW=unshare check 0 err "] using /opt/tool/launch/tool.snapshot" "${bare[@]}" é
    expect "it runs in a bare root" grep -q '^é|' out
fi

mv source "my source" && mkdir mine && echo precious | tee mine/file mine.tar >/dev/null
before=$(find . -maxdepth 2 | sort)
pack 2 err "mine exists, and thaw-pack did not make it" --name tool --train tool --output mine "${jar[@]}"
pack 2 err "mine.tar exists, and thaw-pack did not make it" --name tool --train tool --oci mine.tar "${jar[@]}"
pack 2 err "the JDK has no module 'java.missing'" --name tool --train tool --add-modules java.missing "${jar[@]}"
pack 2 err "did not run tool*: true" --name tool --train true "${jar[@]}"
pack 2 err "no luck*status 1: sh fail" --name sh --train 'sh fail' "${jar[@]}"
pack 2 err "no luck*training command failed with status 1: tool fail" --name tool --train 'tool fail' \
    --output "moved tool" --oci tool.tar "${jar[@]}"
pack 2 err "java.util.logging.Level*--modules leaves out: java.logging" --name tool --train 'tool reflect' --modules java.base "${jar[@]}"
pack 2 err interrupted --name tool --train "$serve; echo \$! >mine/server; kill \$PPID; wait" "${jar[@]}"
expect "no process is left" test ! -e "/proc/$(<mine/server)"
rm mine/server
expect "no failure leaves or removes a file" test "$before" = "$(find . -maxdepth 2 | sort)"

pack 0 err "java.base java.logging java.security.sasl" --name modular --train 'modular echo' --output "moved tool" \
    -- -p "my source/modules" -m app/app.Tool first
THAW="moved tool/bin/modular" check 0 out "first|second|null" second
touch "moved tool/notes"
pack 2 err "has been changed since thaw-pack made it" --name tool --train tool --output "moved tool" "${jar[@]}"
finish
