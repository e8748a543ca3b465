#!/bin/bash
# Checks, by the log of transitions, that code reaches each tier and that no site goes on trapping.
source "$(dirname "$0")/../runner/cli.sh"

CASES=24 UNCUSTOMIZED=-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1
each_case() { for ((i = 0; i < CASES; i++)); do echo "${1//#/$i}"; done; }

cat >Tiers.java <<END
import java.lang.invoke.*;

public class Tiers {
    static final int CASES = $CASES, CALLS = 20_000;
    static final RuntimeException FAILURE = new RuntimeException();

    $(each_case 'static class Link# { static int of(int x) { return x + #; } }')
    $(each_case 'static class Made# { int field = #; }')
    $(each_case 'static class Shape# extends Shape { int area() { return #; } }')
    abstract static class Shape { abstract int area(); }
    static class Gone { static int field; }

    static int steady(int x) {
        for (int rest = x; rest != 0; rest >>>= 4) x = x * 31 + 7;
        return x;
    }

    static int links(int which, int x) {
        switch (which) { $(each_case 'case #: return Link#.of(x);') }
        return x;
    }

    static long linksInLoop() {
        long sum = 0;
        for (int i = 0; i < CASES * 4 * CALLS; i++)
            switch (i / (4 * CALLS)) { $(each_case 'case #: sum += new Made#().field; break;') }
        return sum;
    }

    static int branches(int which, int x) {
        $(each_case 'if (which == #) x ^= # + 1;')
        return x;
    }

    /** Hot code tests the flag and the range of i ahead of the loop. Phase 1 changes the one, and 2 the other. */
    static int guarded(int[] values, int end, boolean doubles) {
        int sum = 0;
        for (int i = 0; i < end; i++) {
            if (values[i] < 0) break;
            sum += doubles ? 2 * values[i] : values[i];
        }
        return sum;
    }

    static int receivers(Shape shape) { return shape.area(); }

    static void fail(boolean fails) { if (fails) throw FAILURE; }

    static int handlers(int which, int x) {
        $(each_case 'try { fail(which == #); } catch (RuntimeException e) { x += #; }')
        return x;
    }

    static int catchesInLoop(int x) {
        for (int i = 0; i < 1000; i++) try { fail(i % 8 == 0); } catch (RuntimeException e) { x += i; }
        return x;
    }

    static int incurable(int x) {
        try { return x + Gone.field; } catch (NoClassDefFoundError e) { return x; }
    }

    static long phase(String test, int which) throws Throwable {
        long sum = 0;
        switch (test) {
        case "steady": for (int i = 0; i < CALLS; i++) sum += (int) STEADY.invokeExact(i); break;
        case "links": for (int i = 0; i < CALLS; i++) sum += (int) LINKS.invokeExact(which, i); break;
        case "branches": for (int i = 0; i < CALLS; i++) sum += (int) BRANCHES.invokeExact(which, i); break;
        case "handlers": for (int i = 0; i < CALLS; i++) sum += (int) HANDLERS.invokeExact(which, i); break;
        case "guarded":
            int[] values = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, -1};
            for (int i = 0; i < CALLS; i++) sum += (int) GUARDED.invokeExact(values, which > 1 ? 99 : 11 + i % 2, which > 0);
            break;
        case "catching": for (int i = 0; i < CALLS / 100; i++) sum += (int) CATCHING.invokeExact(i); break;
        case "incurable": for (int i = 0; i < CALLS / 20; i++) sum += (int) INCURABLE.invokeExact(i); break;
        default:
            Shape shape = (Shape) Class.forName("Tiers\$Shape" + which).getDeclaredConstructor().newInstance();
            for (int i = 0; i < CALLS; i++) sum += (int) RECEIVERS.invokeExact(shape);
        }
        return sum;
    }

    /** Called through a handle that is neither a constant nor customized, a method keeps code of its own. */
    static MethodHandle STEADY = find("steady"), LINKS = find("links"), BRANCHES = find("branches"), CATCHING = find("catchesInLoop"),
        HANDLERS = find("handlers"), INCURABLE = find("incurable"), RECEIVERS = find("receivers"), GUARDED = find("guarded");

    static MethodHandle find(String name) {
        try {
            for (var method : Tiers.class.getDeclaredMethods())
                if (method.getName().equals(name)) return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {}
        throw new AssertionError(name);
    }

    public static void main(String[] args) throws Throwable {
        long sum = args[0].equals("loop") ? linksInLoop() : 0;
        for (int which = 0; args.length > 1 && which < Integer.parseInt(args[1]); which++) sum += phase(args[0], which);
        System.out.println(sum);
    }
}
END
compile Tiers.java
rm 'Tiers$Gone.class'

# run UNIT ARGUMENTS...: leaves what the log says of the units whose names start with Tiers.UNIT in "log".
run() {
    local unit=$1 expected=expected-${*: -2:1}
    shift
    [ -f "$expected" ] || hotspot "${@: -3}" >"$expected"
    check 0 out "$(<"$expected")" -verbose:jit $UNCUSTOMIZED "$@"
    grep -F "[jit] Tiers.$unit" err | cut -d ' ' -f 3- >log
}
most_traps() { sed -n 's/^has had \([0-9]*\) traps/\1/p' log | sort -n | tail -n 1 | grep . || echo 0; }

# converges WHAT: each phase makes 20,000 calls, so code that trapped for a whole one would log 16,384 traps.
converges() {
    expect "$1 stop trapping, but one version had $(most_traps) traps" [ "$(most_traps)" -lt 16384 ]
    expect "$1 take a few versions each at most, not $(lines ^compiled) in all" [ "$(lines ^compiled)" -le $((3 * CASES)) ]
    expect "$1 end in compiled code" grep -q ^compiled <(grep -v '^has had' log | tail -n 1)
}

run "steady(I)I " -Xjit:deterministic Tiers steady 2
expect "a hot method goes through every tier" [ "$(<log)" = "called: interpreted -> awaiting-baseline
compiled: awaiting-baseline -> baseline
sampled: baseline -> profiling
called: profiling -> awaiting-optimized
compiled: awaiting-optimized -> optimized" ]
grep -F '[jit] Tiers.' err >first
run "steady(I)I " -Xjit:deterministic Tiers steady 2
expect "a second run makes the same transitions" cmp first <(grep -F '[jit] Tiers.' err)

run "steady(I)I " -Xbatch Tiers steady 2
expect "-Xbatch skips the baseline tier" [ "$(<log)" = "called: interpreted -> awaiting-optimized
compiled: awaiting-optimized -> optimized" ]

run "catchesInLoop(I)I " -Xjit:deterministic Tiers catching 1
expect "a method whose hot loop catches is soon found hot" grep -q "^sampled: baseline" log

for mode in -Xjit:deterministic -Xbatch; do
    run "links(" $mode Tiers links $CASES
    converges "$mode: links"
    expect "$mode: each new link gets a version" [ "$(lines ^trapped)" -ge $((CASES - 1)) ]

    run linksInLoop $mode Tiers loop 0
    converges "$mode: a loop's links"
    expect "$mode: each new link gets a version of the loop" [ "$(lines 'optimized -> deoptimized')" -ge $((CASES - 1)) ]

    for test in branches receivers handlers; do
        run $test $mode Tiers $test $CASES
        converges "$mode: $test"
    done
    expect "$mode: each handler that gets busy is compiled" [ "$(lines '^refined\|^trapped')" -ge $((CASES - 1)) ]
done

run "guarded([IIZ)I " -Xbatch Tiers guarded 3
converges "tests ahead of a loop"
expect "a loop speculates again after one failure, but not after two" [ "$(lines ^trapped)" = 2 ]

run incurable -Xjit:deterministic Tiers incurable $CASES
expect "a link that cannot be resolved is tried ever more rarely" [ "$(lines ^compiled)" -le 12 ]

check 0 out "" -Xsnapshot:write=first.snap $UNCUSTOMIZED Tiers links 1
run "links(" -Xsnapshot:restore=first.snap -Xjit:deterministic Tiers links $CASES
expect "stored code is replaced" grep -q ': stored -> ' log
converges "links that stored code lacks"
finish
