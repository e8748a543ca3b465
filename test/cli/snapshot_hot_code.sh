#!/bin/bash
# Checks that what was hot in training gets hot code, keeps it through a new write, and is right when the run differs.
source "$(dirname "$0")/../runner/cli.sh"

mkdir trained changed
cat >Work.java <<'END'
public class Work {
    static class Pair { int left, right; }
    static class Late { static int sum(Pair pair) { return pair.left + pair.right; } }

    static void fail(int i, RuntimeException failure) { if (i % 3 == 0) throw failure; }

    static int step(int i, int late, RuntimeException failure) {
        Pair pair = new Pair();
        pair.left = i;
        try {
            fail(i, failure);
        } catch (First e) {
            pair.right = 1;
        } catch (RuntimeException e) {
            pair.right = 2;
        }
        return i == late ? Late.sum(pair) : pair.right;
    }

    public static void main(String[] args) {
        int sum = 0, late = Integer.parseInt(args[1]);
        RuntimeException failure = new Thrown();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) sum += step(i, late, failure);
        new Other();
        System.out.println("sum " + sum + " " + ProcessHandle.current().pid());
    }
}
class First extends RuntimeException {}
class Thrown extends First {}
END
echo "class Other {}" >Other.java
compile -d trained Work.java Other.java && rm 'trained/Work$Late.class' &&
    sed -i 's/Thrown extends First/Thrown extends RuntimeException/; s/^class First.*/class First extends IllegalStateException {}/' Work.java &&
    echo "class Other { int field; }" >Other.java && compile -d changed Work.java Other.java || exit

# has_hot_code SNAPSHOT
has_hot_code() {
    check 0 out "sum 3 " -Xsnapshot:restore="$1" -XX:+DumpPerfMapAtExit -cp trained Work 9 -1
    map=/tmp/perf-$(cut -d ' ' -f 3 out).map
    mv "$map" map && grep -q ' Work\.step(.*\[stored hot\]$' map
}
check 0 out "sum 100000 " -Xsnapshot=work.snap -Xjit:deterministic -cp trained Work 300000 -1
expect "what was hot in training gets hot code" has_hot_code work.snap
cp work.snap first.snap
cp changed/Other.class trained
check 0 out "sum 3 " -Xsnapshot=work.snap -cp trained Work 9 -1
expect "a run with a changed class writes the snapshot again" test "$(cksum <work.snap)" != "$(cksum <first.snap)"
expect "it keeps that code" has_hot_code work.snap

cp 'changed/Work$Late.class' trained
check 0 out "sum 130 " -Xsnapshot:restore=work.snap -cp trained Work 300 30
cp changed/{First,Thrown}.class trained
check 0 out "sum 230 " -Xsnapshot=first.snap -cp trained Work 300 30
finish
