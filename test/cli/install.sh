#!/bin/bash
# Checks `make install`, `make uninstall` and `make deb`, and that a moved tree serves the launcher and a host alike.
checkout=$(realpath "$(dirname "$0")/../..")
source "$(dirname "$0")/../runner/cli.sh"
is_debug_build && exit
build_jdk=$(readlink "${THAW%/bin/*}/jdk/library")
# The runner has built everything, and other tests are using it.
make_here() { make -s -C "$checkout" -o installable MAKE='make -o installable' JAVA_HOME="$build_jdk" "$@"; }

echo 'public class Hello { public static void main(String[] a) { System.out.println(System.getProperty("java.vm.name") + " in " + System.getProperty("java.home")); } }' >Hello.java
expect "it installs" make_here install DESTDIR="$work/first o'place" PREFIX=/opt/thaw
expect "it installs again, in a shell that uses it" \
    make_here install DESTDIR="$work/first o'place" PREFIX=/opt/thaw JAVA_HOME="$work/first o'place/opt/thaw/lib/thaw/jdk"
THAW=make check 2 err 'Write $HOME in place of the ~' -n -C "$checkout" uninstall 'PREFIX=~/.local'
mv "first o'place/opt/thaw" moved
home=$work/moved/lib/thaw/jdk
expect "no link leads to the checkout or the first o'place" test -z "$(find moved -lname "$checkout/*" -o -lname "$work/*")"
THAW=$home/bin/javac check 0 out "" Hello.java
JAVA_HOME=$home THAW=moved/bin/thaw check 0 err "] using $work/moved/lib/thaw/lib/default.snapshot" -verbose:snapshot Hello
THAW=moved/bin/thaw check 0 out "Thaw*VM in" -Xsnapshot=hello.snap Hello
THAW=moved/bin/thaw-snapshot check 0 out "" verify hello.snap

# The library reads the executable's snapshots, and belongs to the home or the launcher that loads it.
JAVA_HOME=/nowhere THAW=$jdk/bin/java check 0 out "Hello source: snapshot*Thaw*VM in $(realpath "$jdk")" \
    -XXaltjvm="$work/moved/lib/thaw/lib" -Xsnapshot:restore=hello.snap -verbose:class Hello
cc -o embed moved/share/doc/thaw/examples/embed.c -I"$home/include" -I"$home/include/linux" -L"$home/lib/server" -ljvm \
    -Wl,-rpath,"$home/lib/server"
for run in 1 2; do JAVA_HOME=/nowhere THAW=./embed check 0 out "Thaw*VM in $home" Hello; done
THAW=moved/bin/thaw-snapshot check 0 out "embed-" cache
JAVA_TOOL_OPTIONS=-verbose:class THAW=./embed check 0 out "Hello source: snapshot" Hello

mkdir jars && jar -c -f jars/hello.jar -e Hello Hello.class
THAW_OPTIONS=-Xsnapshot:nocache THAW=$home/bin/jpackage check 0 out "" --type app-image --input jars --main-jar hello.jar \
    --name hi --add-modules java.base --jlink-options --strip-native-commands --java-options -Xsnapshot:off
THAW=hi/bin/hi check 0 out "Thaw*VM in $work/hi/lib/runtime"
THAW=ldd check 0 out "liblz4.so.1 => $work/hi/" "$work/hi/lib/runtime/lib/server/libjvm.so"

completes() {
    local COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS COMP_CWORD COMPREPLY
    read -ra COMP_WORDS <<<"$1"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    set +u
    source /usr/share/bash-completion/bash_completion && source moved/share/bash-completion/completions/thaw
    _thaw "${COMP_WORDS[0]}" 2>/dev/null
    [ "${COMPREPLY[*]}" = "$2" ]
}
expect "an option completes" completes "moved/bin/thaw --add-op" --add-opens
expect "a command completes" completes "moved/bin/thaw-snapshot ca" cache
expect "an option of thaw-pack completes" completes "moved/bin/thaw-pack --tr" --train
expect "the man pages have no faults" test -z "$(cat moved/share/man/man1/* | groff -man -ww -z 2>&1)"

expect "it uninstalls" make_here uninstall PREFIX="$work/moved"
expect "no file is left" test -z "$(find moved ! -type d)"

if dpkg-query -S "$(realpath "$build_jdk")/lib/modules" >/dev/null 2>&1; then
    expect "the package builds" make_here deb DEB_FOLDER="$work"
    THAW=dpkg-deb check 0 out "-headless*libc6 (>=*libjansson" --field thaw_*.deb Depends
    dpkg-deb --extract thaw_*.deb unpacked
    THAW=unpacked/usr/lib/thaw/jdk/bin/java check 0 err "] using $work/unpacked/*default.snapshot" -verbose:snapshot Hello
fi
finish
