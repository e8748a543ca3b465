#!/bin/bash
# Checks, by the log of transitions, that a full code area evicts cold code, keeps hot code, and does not thrash.
source "$(dirname "$0")/../runner/cli.sh"

METHODS=160
each_method() { for ((i = 0; i < METHODS; i++)); do echo "${1//#/$i}"; done; }
body=$(for ((i = 1; i <= 30; i++)); do echo -n "x = x * $((2 * i + 1)) ^ table[x + # & 7]; "; done)

cat >Area.java <<END
public class Area {
    static final int METHODS = $METHODS;
    static int[] table = {3, 1, 4, 1, 5, 9, 2, 6};
    static boolean isLate;
    static class Late { static int field; }

    // Each is too large to be inlined, so compiled code calls it directly.
    $(each_method "static int work#(int x) { $body return isLate ? x + Late.field : x; }")
    static int always(int x) { ${body//#/0} return x; }

    static int work(int which, int x) {
        switch (which) { $(each_method 'case #: return work#(x);') }
        return x;
    }

    /** Calls the methods from first to end in turn. */
    static int run(int first, int end, int calls, int x) {
        for (int i = 0; i < calls; i++) x = always(work(first + i % (end - first), x + i));
        return x;
    }

    public static void main(String[] args) {
        int x = run(0, METHODS, METHODS, 0);
        isLate = !args[0].equals("none");
        if (args[0].equals("all")) x = run(0, METHODS, 400_000, x);
        for (int round = 0; args[0].equals("phases") && round < 2; round++)
            for (int first = 0; first < METHODS; first += 8) x = run(first, first + 8, 48_000, x);
        System.out.println(x);
    }
}
END
compile Area.java

run() {
    local expected=expected-${*: -1}
    [ -f "$expected" ] || hotspot Area "${@: -1}" >"$expected"
    check 0 out "$(<"$expected")" -verbose:jit -XX:ReservedCodeCacheSize=96k "$@"
    grep -F '[jit] Area.' err >log
}

for mode in -Xjit:deterministic -Xbatch; do
    run $mode Area phases
    expect "$mode: cold code is evicted" [ "$(lines 'work[0-9].* evicted')" -ge $((METHODS / 2)) ]
    expect "$mode: code that is always in use is not" [ "$(lines 'always.* evicted')" = 0 ]
    expect "$mode: compiling goes on" grep -q "work$((METHODS - 1))(.* compiled" log
    expect "$mode: evicted code is compiled again" grep -q . <(grep 'work[0-9].* compiled' log | sort | uniq -d)

    run $mode Area all
    expect "$mode: the code in use does not fit" [ "$(lines 'work[0-9].* compiled')" -lt $METHODS ]
    expect "$mode: and so stays where it is" [ "$(lines 'work[0-9].* evicted')" = 0 ]
done

# Stored code traps, and then jumps to the code that replaces it, which is evicted in turn.
check 0 out "" -Xsnapshot:write=area.snap Area none
run -Xsnapshot:restore=area.snap -Xjit:deterministic Area phases
expect "code that replaced stored code is evicted" [ "$(lines 'work[0-9].* evicted')" -gt 0 ]

run -Xmixed Area phases
run -Xcomp -XX:ReservedCodeCacheSize=0 Area none
expect "an empty area takes no code" [ "$(lines compiled)" = 0 ]
finish
