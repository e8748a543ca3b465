#!/bin/bash
# Checks that stored code is compiled again once it is hot, though the program allocates nothing and runs nothing new.
source "$(dirname "$0")/../runner/cli.sh"

cat >Spin.java <<'END'
public class Spin {
    interface Step { int next(int n); }
    static class Up implements Step { public int next(int n) { return n * n * n * n * n * n * n * n * n + 1; } }
    static class Down implements Step { public int next(int n) { return n - 1; } }

    static int spin(Step step, long turns) {
        int n = 0;
        while (turns-- > 0) n = step.next(n);
        return n;
    }

    public static void main(String[] args) {
        long turns = Long.parseLong(args[0]);
        System.out.println("spun " + (spin(new Up(), turns) + spin(new Down(), turns)));
    }
}
END
compile Spin.java
check 0 out "spun 0" -Xsnapshot:write=spin.snap Spin 1

"$THAW" -Xsnapshot:restore=spin.snap -XX:+DumpPerfMapAtExit Spin 1000000000000000 &
map=/tmp/perf-$!.map
has_new_loop() { grep -qs ' Spin\.spin(.*\[loop\]$' $map; }
for ((i = 0; i < 300; i++)); do has_new_loop && break || sleep 0.1; done
expect "a call that never returns gets new code for its loop" has_new_loop
kill $! && wait
rm -f $map
finish
