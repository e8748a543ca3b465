#!/bin/bash
# Runs the VM in $THAW on run-time images that jlink has compressed, and given options and a vendor.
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
"$jdk/bin/javac" Linked.java || exit

# Compressing all of java.base would take many seconds.
link() {
    "$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules java.base --output "$1" \
        "--compress=$2:filter=/java.base/java/lang/*,/java.base/java/util/stream/*,**/options" \
        '--add-options=-Xmx40m -Dstored=image -Dchanged=image' --vendor-version=Ours 2>/dev/null
}

for level in 1 2; do
    link "image-$level" $level || exit
    export JAVA_HOME=image-$level
    expected='<image><line><Ours><40><549755813888.0>'
    check 0 out "$expected" "-Xsnapshot:write=$level.snap" -Dchanged=line Linked stored changed java.vendor.version
    check 0 out "$expected" "-Xsnapshot:restore=$level.snap" -Dchanged=line Linked stored changed java.vendor.version
done

finish
