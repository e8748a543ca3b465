#!/bin/bash
# A stored call site links only where a fresh one would, and as a fresh one would.
source "$(dirname "$0")/../runner/cli.sh"

cat >Sites.java <<'END'
import java.lang.invoke.*;
import java.util.function.*;

public class Sites {
    record Holder(Extra extra) {}
    static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static Extra none() { return null; }

    static Object run(int site) {
        return switch (site) {
            case 0 -> (Consumer<Extra>) extra -> {};
            case 1 -> (Supplier<Object>) Sites::none;
            case 2 -> new Holder(null).hashCode();
            default -> SLOTS.getAndSet(new Object[1], 0, none());
        };
    }

    public static void main(String[] args) {
        for (int site = 0; site < 4; site++) {
            try {
                run(site);
                System.out.print("linked ");
            } catch (NoClassDefFoundError e) {
                System.out.print(e.getMessage() + " ");
            }
        }
        Runnable task = () -> {};
        System.out.println("fields " + task.getClass().getDeclaredFields().length);
    }
}

class Extra {}
END
compile -d classes Sites.java || exit
mkdir optional && mv classes/Extra.class optional
path=(-cp classes:optional)

check 0 out "linked linked linked linked fields 0" -Xsnapshot:write=sites.snap "${path[@]}" Sites
check 0 out "linked linked linked linked fields 0" -Xsnapshot:restore=sites.snap "${path[@]}" Sites

# JDK 17 has the first of the two properties that dump classes, and later releases the second.
cp sites.snap copy.snap && mkdir dump
check 0 out "fields 1" -Djdk.internal.lambda.disableEagerInitialization=true -Xsnapshot=copy.snap "${path[@]}" Sites
check 0 out "fields 0" -Djdk.internal.lambda.dumpProxyClasses=dump -Djdk.invoke.LambdaMetafactory.dumpProxyClassFiles \
    "${path[@]}" Sites
expect "lambdas are dumped on request" test -n "$(find . -name 'Sites$$Lambda*.class')"

rm optional/Extra.class
check 0 out "Extra Extra Extra Extra fields 0" -Xsnapshot:off "${path[@]}" Sites
check 0 out "Extra Extra Extra Extra fields 0" -Xsnapshot=sites.snap "${path[@]}" Sites
finish
