#!/bin/bash
# Runs the VM in $THAW on run-time images that jlink has compressed, and given options and a vendor. The
# second is made by a home's jlink, and so holds Thaw.
source "$(dirname "$0")/../runner/cli.sh"

cat >Linked.java <<'END'
public class Linked {
    public static void main(String[] keys) {
        for (String key : keys) System.out.print("<" + System.getProperty(key) + ">");
        System.out.printf("<%d><%.1f>", Runtime.getRuntime().maxMemory() >> 20,
                          java.util.stream.LongStream.of(1L << 40, 0).average().getAsDouble());
    }
}
END
compile Linked.java || exit

# Compressing all of java.base would take many seconds.
link() {
    "$3/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules java.base "@$1.args" \
        "--compress=$2:filter=/java.base/java/lang/*,/java.base/java/util/stream/*,**/options" \
        '--add-options=-Xmx40m -Dstored=image -Dchanged=image' --vendor-version=Ours 2>/dev/null
}

export THAW_OPTIONS=-Xsnapshot:nocache
"${THAW%/*}/thaw-home" "$jdk" home
linkers=([1]="$jdk" [2]=home)
is_debug_build && linkers[2]=$jdk
for level in 1 2; do
    echo "--output image-$level" >"image-$level.args"
    link "image-$level" $level "${linkers[level]}" || exit
    export JAVA_HOME=image-$level
    expected='<image><line><Ours><40><549755813888.0>'
    check 0 out "$expected" "-Xsnapshot:write=$level.snap" -Dchanged=line Linked stored changed java.vendor.version
    check 0 out "$expected" "-Xsnapshot:restore=$level.snap" -Dchanged=line Linked stored changed java.vendor.version
done
is_debug_build && { finish; exit; }

mv image-2 "moved image"
export JAVA_HOME=/nowhere THAW_OPTIONS=-Xsnapshot:off
THAW="moved image/bin/java" check 0 out "<Thaw*><$work/moved image><image>" Linked java.vm.name java.home stored
THAW="moved image/bin/keytool" check 0 err "java.vm.name = Thaw" -J-XshowSettings:properties -help
expect "the image holds no HotSpot" test -z "$(grep -rl G1CollectedHeap "moved image")"
THAW=home/bin/jlink check 1 out "no.such not found" --add-modules no.such --output failed
THAW=home/bin/jlink check 1 out "already exists" --add-modules java.base --output image-1
expect "a failure leaves nothing and removes nothing" test ! -e failed -a -f image-1/lib/server/libjvm.so

finish
