#!/bin/bash
# Checks the ways to name an agent, and what is said when one cannot be loaded. Prints a line for each failure.
source "$(dirname "$0")/../runner/cli.sh"

cat >agent.c <<'END'
#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static void dump(jvmtiEnv *env) { puts("<dump>"), fflush(stdout); }

JNIEXPORT jint ENTRY(JavaVM *vm, char *options, void *reserved) {
    jvmtiEnv *ti;
    printf("<%s %s>", __func__, options ? options : "absent"), fflush(stdout);
    if ((*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_0) == JNI_OK) {
        (*ti)->SetEventCallbacks(ti, &(jvmtiEventCallbacks){.DataDumpRequest = dump}, sizeof(jvmtiEventCallbacks));
        (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
    }
    return options && !strcmp(options, "fail");
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm) { printf("<unload>"), fflush(stdout); }
END
for entry in Agent_OnLoad JVM_OnLoad Agent_OnAttach; do
    compile_library agent -DENTRY=$entry && mv libagent.so lib$entry.so
done

mkdir app
cat >app/Main.java <<'END'
package app;

import java.lang.instrument.Instrumentation;
import java.nio.file.*;

public class Main {
    public static void premain(String options, Instrumentation tool) {
        if ("throw".equals(options)) throw new IllegalStateException("asked to");
        System.out.print("<premain " + options + " " + tool.getObjectSize(new long[2]) + ">");
    }

    public static void agentmain(String options) { System.out.print("<agentmain>"); }

    public static void main(String[] args) throws Exception {
        System.out.print("<main>");
        if (args.length == 0) return;
        new ProcessBuilder("sh", "-c", "kill -QUIT $PPID").start().waitFor();
        while (!Files.readString(Path.of("out")).contains("<dump>")) Thread.sleep(10);
    }
}
END
echo 'public class Plain { public static void main(String[] args) { System.out.print("<plain>"); } }' >Plain.java
printf '%s: app.Main\n' Main-Class Premain-Class Launcher-Agent-Class >manifest
compile -d classes app/Main.java Plain.java && jar -cfm app.jar manifest -C classes . || exit
main=(-cp app.jar app.Main)
export LD_LIBRARY_PATH=$PWD

check 0 out '<Agent_OnLoad absent><main><unload>' -agentlib:Agent_OnLoad "${main[@]}"
check 0 out '<Agent_OnLoad a=1,b><Agent_OnLoad ><main><unload><unload>' \
    -agentpath:./libAgent_OnLoad.so=a=1,b -agentlib:Agent_OnLoad= "${main[@]}"
check 0 out '<Agent_OnLoad x:y><JVM_OnLoad z><main>' -XrunJVM_OnLoad:z -XrunAgent_OnLoad:x:y "${main[@]}"
JAVA_TOOL_OPTIONS=-agentlib:Agent_OnLoad=1 check 0 out '<Agent_OnLoad 1><Agent_OnLoad 2>' -agentlib:Agent_OnLoad=2 -version
check 0 out '<dump>' -agentlib:Agent_OnLoad "${main[@]}" quit

check 0 out '<premain null 32><premain a=b 32><main>' -javaagent:app.jar -javaagent:app.jar=a=b "${main[@]}"
check 0 out '<premain null 32><plain>' -javaagent:app.jar --limit-modules java.base -cp classes Plain
check 0 out '<agentmain><main>' -jar app.jar

failed='Error occurred during initialization of VM?'
check 1 out "${failed}Could not find agent library none on the library path, with error: libnone.so" -agentlib:none Plain
check 1 out "${failed}Could not find agent library /none.so in absolute path" -agentpath:/none.so Plain
check 1 out "${failed}Could not find Agent_OnLoad function in the agent library" -agentlib:Agent_OnAttach Plain
check 1 out "${failed}Could not find JVM_OnLoad or Agent_OnLoad function" -XrunAgent_OnAttach Plain
check 1 out "${failed}agent library failed *: Agent_OnLoad" -agentlib:Agent_OnLoad=fail Plain
check 1 out "${failed}-Xrun library failed to init" -XrunJVM_OnLoad:fail Plain
check 1 err 'JAR manifest missing : none.jar' -javaagent:none.jar Plain
check 134 err 'IllegalStateException: asked to' -javaagent:app.jar=throw Plain

for option in StartFlightRecording{,=filename=a.jfr,:disk=true} FlightRecorderOptions:stackdepth=256; do
    check 0 err 'Thaw has no Flight Recorder' "-XX:$option" -cp classes Plain
done
check 0 out '<plain>' -XX:+FlightRecorder -cp classes Plain

finish
