#!/bin/bash
# Checks that -Xsnapshot:write= and :reproducible give the same bytes in any folder, whatever values and counts a run sees.
source "$(dirname "$0")/../runner/cli.sh"
is_debug_build && exit

cat >Dice.java <<'END'
import java.util.*;
import java.util.function.IntUnaryOperator;

public class Dice {
    static class Odd implements IntUnaryOperator { public int applyAsInt(int n) { return 3 * n + 1; } }
    static class Even implements IntUnaryOperator { public int applyAsInt(int n) { return n / 2; } }

    static IntUnaryOperator step(int n) { return n % 2 == 0 ? new Even() : new Odd(); }

    public static void main(String[] args) {
        Random random = new Random();
        int first = Integer.parseInt(args[0]), sum = 0;
        IntUnaryOperator halve = n -> n >>> 1;
        for (int i = first, end = 200_000 * first + random.nextInt(100_000); i < end; i++)
            sum += step(i).applyAsInt(random.nextBoolean() ? halve.applyAsInt(i) : i);
        if (first == 1) sum += step(0).applyAsInt(2); else sum -= step(1).applyAsInt(2);
        if (args.length > 1) System.out.println("untrained " + new Object() { int face() { return 6; } }.face());
        System.out.println("rolled " + Set.of(1, 2, 3).size() + (sum == 0 ? "." : "!"));
    }
}
END
compile -d classes Dice.java
jar -c -f dice.jar -C classes .
turn=1
for folder in a quite/another/folder; do
    mkdir -p "$folder" && cp dice.jar "$folder"
    check 0 out "rolled 3" -Xsnapshot:write="$folder/dice.snap" -cp "$folder/dice.jar" Dice $((turn++))
done
expect "the two files are the same" cmp a/dice.snap "$folder/dice.snap"

# So does a file that is kept as a cache, also when it replaces one that is partly stale.
mkdir other && echo 'class Dice { public static void main(String[] args) { System.out.println("other"); } }' >other/Dice.java
compile other/Dice.java
check 0 out "other" -Xsnapshot=stale.snap -cp other Dice
for file in fresh.snap stale.snap; do
    check 0 out "rolled 3" -Xsnapshot=$file -Xsnapshot:reproducible -cp dice.jar Dice $((turn++))
    expect "$file is the same" cmp a/dice.snap $file
done
check 0 err "snapshot\] using stale.snap" -Xsnapshot=stale.snap -Xsnapshot:reproducible -verbose:snapshot -cp dice.jar Dice 1
check 0 out "rolled 3" -Xsnapshot -Xsnapshot:reproducible -cp dice.jar Dice 2
check_tool 0 out "Dice" cache
expect "the cache's file is the same" cmp a/dice.snap .cache/thaw/Dice*.snapshot

check 0 out "rolled 3" -Xsnapshot:write=counted.snap -Xsnapshot:profile -cp dice.jar Dice 1
expect "a real profile gives another file" test -s counted.snap -a "$(cksum <counted.snap)" != "$(cksum <a/dice.snap)"
check 1 err "cannot be combined" -Xsnapshot:write=both.snap -Xsnapshot:profile -Xsnapshot:reproducible -cp dice.jar Dice 1
check 0 out "Dice\$Odd source: snapshot*rolled 3" -Xsnapshot:restore=a/dice.snap -verbose:class -cp dice.jar Dice 1
check 0 out "Dice source: snapshot*untrained 6*rolled 3" -Xsnapshot:restore=a/dice.snap -verbose:class -cp dice.jar Dice 3 more
finish
