#!/bin/bash
# A JDI client debugs one program through the JDK's libjdwp.so, and must see on Thaw what it sees on HotSpot.
source "$(dirname "$0")/../runner/cli.sh"

mkdir old new
cat >Target.java <<'END'
import java.util.*;

public class Target {
    static int total;

    static String greeting() { return "old"; }

    static int scale(int value, long factor) {
        int scaled = (int) (value * factor);
        total += scaled;
        return scaled;
    }

    static int work(int turn, boolean isLast) {
        String unread = "turn";
        double half = turn / 2.0;
        int result = Objects.requireNonNullElseGet(null, () -> isLast ? last(turn) : turn);
        return result + 1;
    }

    static int last(int turn) {
        int first = scale(turn, 2);
        return first + scale(1, 3);
    }

    static Object run() {
        int sum = 0;
        for (int turn = 0; turn <= 50_000; turn++) sum += work(turn, turn == 50_000 || turn == 1);
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            sum++;
        }
        System.out.println(sum + " " + total + " " + greeting());
        return null;
    }

    public static void main(String[] args) { Optional.empty().orElseGet(Target::run); }
}
END
cat >Client.java <<'END'
import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.PrintStream;
import java.nio.file.*;
import java.util.*;

public class Client {
    VirtualMachine vm;
    EventRequestManager requests;
    ThreadReference thread;
    PrintStream out;

    <T extends Event> T runUntil(EventRequest request, Class<T> kind) throws Exception {
        request.enable();
        for (;;) {
            vm.resume();
            for (Event event : vm.eventQueue().remove()) {
                if (!kind.isInstance(event)) continue;
                requests.deleteEventRequest(request);
                if (event instanceof LocatableEvent at) out.println(kind.getSimpleName() + " at " + at.location());
                return kind.cast(event);
            }
        }
    }

    ReferenceType prepared(String name) throws Exception {
        for (ReferenceType loaded : vm.classesByName(name)) return loaded;
        ClassPrepareRequest request = requests.createClassPrepareRequest();
        request.addClassFilter(name);
        return runUntil(request, ClassPrepareEvent.class).referenceType();
    }

    void step(int depth) throws Exception {
        runUntil(requests.createStepRequest(thread, StepRequest.STEP_LINE, depth), StepEvent.class);
    }

    void showStack() throws Exception {
        for (StackFrame frame : thread.frames()) {
            String owner = frame.location().declaringType().name();
            out.print("  " + frame.location().method().name());
            if (owner.equals("Target")) {
                for (LocalVariable local : frame.visibleVariables())
                    if (!local.name().equals("args")) out.print(" " + local.name() + "=" + frame.getValue(local));
            } else if (owner.equals("java.util.Optional")) {
                try {
                    out.print(" " + frame.thisObject().type().name());
                } catch (InternalException | InconsistentDebugInfoException e) {
                    out.print(" lost");
                }
            }
            out.println();
        }
    }

    void debug(String name, String command) throws Exception {
        out = new PrintStream(name + ".seen");
        ListeningConnector socket = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(connector -> connector.name().endsWith("SocketListen")).findAny().get();
        Map<String, Connector.Argument> settings = socket.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue("60000");
        String agent = " -agentlib:jdwp=transport=dt_socket,address=" + socket.startListening(settings);
        Process process = new ProcessBuilder((command + agent + " -cp target.jar Target").split(" "))
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        vm = socket.accept(settings);
        socket.stopListening(settings);
        requests = vm.eventRequestManager();
        thread = ((VMStartEvent) vm.eventQueue().remove().iterator().next()).thread();

        ClassType target = (ClassType) prepared("Target");
        BreakpointRequest second = requests.createBreakpointRequest(target.methodsByName("last").get(0).location());
        second.addCountFilter(2);
        runUntil(second, BreakpointEvent.class);
        showStack();
        StackFrame run = thread.frame(thread.frameCount() - 4);
        run.setValue(run.visibleVariableByName("sum"), vm.mirrorOf(0));
        step(StepRequest.STEP_INTO);
        step(StepRequest.STEP_OVER);
        thread.popFrames(thread.frame(0));
        out.println("popped to " + thread.frame(0).location());
        out.println("called: " + target.invokeMethod(thread, target.methodsByName("scale").get(0),
                List.of(vm.mirrorOf(4), vm.mirrorOf(5L)), 0));
        out.println("total becomes " + runUntil(requests.createModificationWatchpointRequest(target.fieldByName("total")),
                ModificationWatchpointEvent.class).valueToBe());
        step(StepRequest.STEP_OVER);
        thread.forceEarlyReturn(vm.mirrorOf(7));
        step(StepRequest.STEP_OUT);
        step(StepRequest.STEP_OVER);
        showStack();
        out.println("caught at " + runUntil(requests.createExceptionRequest(null, true, true), ExceptionEvent.class).catchLocation());
        vm.redefineClasses(Map.of(target, Files.readAllBytes(Path.of("new/Target.class"))));
        ReferenceType factory = prepared("java.lang.invoke.StringConcatFactory");
        runUntil(requests.createBreakpointRequest(factory.methodsByName("makeConcatWithConstants").get(0).location()), BreakpointEvent.class);
        vm.dispose();
        out.print(new String(process.getInputStream().readAllBytes()));
        out.println("exit status " + process.waitFor());
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 2) new Client().debug(args[i], args[i + 1]);
    }
}
END
sed 's/"old"/"new"/' Target.java >new/Target.java
compile -g -d old Target.java Client.java && compile -g new/Target.java &&
    jar cf target.jar -C old Target.class || exit

check 0 out ' old' -Xsnapshot:write=plain.snapshot -cp target.jar Target
check 0 out ' old' -Xsnapshot:write=hot.snapshot -Xsnapshot:profile -Xcomp -cp target.jar Target
expect 'each session ends' timeout 200 "$jdk/bin/java" -cp old Client hotspot "$jdk/bin/java" \
    unstored "$THAW -Xsnapshot:off -Xjit:deterministic" \
    training "$THAW -Xsnapshot:write=debugged.snapshot" \
    restored "$THAW -Xsnapshot:restore=debugged.snapshot" \
    hot "$THAW -Xsnapshot:restore=hot.snapshot" \
    plain "$THAW -Xsnapshot:restore=plain.snapshot"
expect 'the session hot-swaps' grep -q ' new$' hotspot.seen
for run in unstored training restored hot; do expect "the $run VM shows what HotSpot does" diff hotspot.seen $run.seen; done
# Here the JDK's stored code serves, which has not kept a receiver that it is done with.
expect 'a lost local is no null' diff <(sed 's/Get java.util.Optional/Get lost/' hotspot.seen) plain.seen
finish
