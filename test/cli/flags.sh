#!/bin/bash
# Checks HotSpot's -XX flags on the VM in $THAW, against the HotSpot of the JDK under test.
source "$(dirname "$0")/../runner/cli.sh"

cat >Ask.java <<'END'
import com.sun.management.*;
import java.lang.management.ManagementFactory;

public class Ask {
    static Object answer(String question) throws Exception {
        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String[] parts = question.split("=");
        switch (question) {
        case "heap": return Runtime.getRuntime().maxMemory() >> 20;
        case "boxes": return Integer.valueOf(5000) == Integer.valueOf(5000);
        case "arguments": return ManagementFactory.getRuntimeMXBean().getInputArguments();
        case "writable": return flags.getDiagnosticOptions().stream().map(VMOption::getName).sorted().toList();
        case "record": return jdk.jfr.FlightRecorder.isAvailable() ? "available" : new jdk.jfr.Recording();
        case "soft":
            var soft = new java.lang.ref.SoftReference<>(new Object());
            for (int i = 0; i < 3; i++, Thread.sleep(2)) System.gc();
            return soft.refersTo(null);
        case "full":
            try {
                return new long[Integer.MAX_VALUE / 2].length;
            } catch (OutOfMemoryError e) {
                return "caught";
            }
        default:
            if (parts.length > 1) flags.setVMOption(parts[0], parts[1]);
            return flags.getVMOption(parts[0]).getValue() + " " + flags.getVMOption(parts[0]).getOrigin();
        }
    }

    public static void main(String[] questions) throws Exception {
        for (String question : questions) System.out.print("<" + answer(question) + ">");
    }
}
END
compile Ask.java || exit
unlock=(-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions)

# The table. A failure here means that tools/list-flags must be run again.
"$jdk/bin/java" "${unlock[@]}" -XX:+PrintFlagsFinal -version 2>/dev/null | grep ' = ' >theirs
"$THAW" "${unlock[@]}" -XX:+PrintFlagsFinal -version 2>/dev/null >ours
declarations() { sed -nE 's/^ *(\S+ \S+) += .*[{ ](product|lp64_product|diagnostic|experimental|manageable)} .*/\1 \2/p' "$1" | sed s/lp64_// | sort; }
expect "HotSpot lists its flags" test "$(declarations theirs | wc -l)" -gt 800
expect "every flag is known with its type and kind" diff /dev/null <(comm -23 <(declarations theirs) <(declarations ours))
awk '{ print "-XX:" ($1 == "bool" ? ($4 == "true" ? "+" : "-") $2 : $2 "=" ($4 ~ /^{/ ? "" : $4)) }' theirs >every
check 0 out "$(grep -F ' MaxHeapSize ' theirs | sed 's/{ergonomic}/{command line}/')*<true VM_CREATION>" "${unlock[@]}" @every Ask UseCompressedOops

# Mistakes are refused in HotSpot's words.
for option in +UseG1gc NewRatoi=2 '' UseG1GC +NewRatio NewRatio NewRatio=x NewRatio=-1 +PrintWarnings=1 ActiveProcessorCount=1x \
    MaxRAMPercentage=half ContendedPaddingWidth=12 +PrintInlining +UseEpsilonGC UnlockExperimentalVMOptions; do
    check 1 err "$("$jdk/bin/java" "-XX:$option" -version 2>&1 | head -n 1)" "-XX:$option" -version
done
check 1 err "$("$jdk/bin/java" -XX:+Use{G1,Serial}GC -version 2>&1 | tail -n 1)" -XX:+Use{G1,Serial}GC -version
check 0 err Thaw -XX:+Use{G1,Serial}GC -XX:-UseG1GC -version
check 1 err 'AutoBoxCacheMax is outside the allowed range' -XX:AutoBoxCacheMax=-1 -version
check 0 out '<16 VM_CREATION>' -XX:+Unheard -Xunheard -XX:NewRatio=0x10 -XX:+IgnoreUnrecognizedVMOptions Ask NewRatio
check 0 err 'Option FlightRecorder was deprecated in version 13.0' -XX:+FlightRecorder -XX:FlightRecorderOptions:stackdepth=9 -version
obsolete=$([ "$release" = 17 ] && echo SuspendRetryCount || echo UseSharedSpaces)
check 0 err "Ignoring option $obsolete; support was removed in" "-XX:+$obsolete" -version
check 0 out '' -XX:-PrintWarnings "-XX:+$obsolete" Ask
expect "warnings can be turned off" test ! -s err

# The heap
for options in -XX:MaxRAM={100m,200m,400m,2g} '-XX:MaxRAM=200m -XX:MinRAMPercentage=20' '-XX:MaxRAM=1g -XX:MaxRAMPercentage=75.0' \
    '-XX:MaxRAM=1g -XX:MaxRAMFraction=2 -XX:+IgnoreUnrecognizedVMOptions' '-XX:MaxRAM=4g -XX:ErgoHeapSizeLimit=300m' '-XX:MaxRAM=1g -Xms600m'; do
    read -ra words <<<"$options"
    check 0 out "$("$jdk/bin/java" -XX:+UseSerialGC "${words[@]}" Ask MaxHeapSize 2>/dev/null)" "${words[@]}" Ask MaxHeapSize
done
check 0 out '-XX:MaxHeapSize=536870912 ' -XX:MaxRAM=2g -XX:+PrintCommandLineFlags -version
check 0 out '<107374182 ' -XX:MaxRAM=1g -XX:InitialRAMPercentage=10 Ask InitialHeapSize
check 0 out '<30720>' -Xmx64g Ask heap
expect "a lowered heap is warned of" grep -q 'Xmx asks for 65536 MB, and is lowered' err

# What a program sees
check 0 out '<true>' -XX:AutoBoxCacheMax=5000 Ask boxes
check 0 out '<false>' -XX:AutoBoxCacheMax=4999 Ask boxes
check 0 out '<false>' Ask soft
check 0 out '<true>' -XX:SoftRefLRUPolicyMSPerMB=0 Ask soft
check 0 out "$("$jdk/bin/java" Ask writable | sed 's/[][]/?/g')" Ask writable
check 0 out '<false DEFAULT></tmp/dumps MANAGEMENT>' Ask UseG1GC HeapDumpPath=/tmp/dumps
check 1 err 'VM Option "NewRatio" is not writeable' Ask NewRatio=2
check 1 err 'VM option "PrintInlining" does not exist' Ask PrintInlining
JAVA_TOOL_OPTIONS=-Xmx32m check 0 out '<33554432 ENVIRON_VAR>' Ask MaxHeapSize

# Features that Thaw lacks
check 0 out '<true VM_CREATION><false VM_CREATION>' "${unlock[@]}" -XX:-CompactStrings -XX:+EnableJVMCI Ask CompactStrings EnableJVMCI
expect "JVMCI is warned of" grep -q 'Ignoring option EnableJVMCI' err
check 1 err 'IllegalStateException: Flight Recorder is not supported on this VM' Ask record

# Files of options
printf '# A comment\nNewRatio=3\r\nSurvivorRatio=4 +AlwaysPreTouch\n' >flags
check 0 out '<5 VM_CREATION><4 CONFIG_FILE><true CONFIG_FILE>' -XX:NewRatio=5 -XX:Flags=flags Ask NewRatio SurvivorRatio AlwaysPreTouch
printf -- '-Xmx32m\n"-Dkey=a b" -XX:+PrintVMOptions' >options
check 0 out "VM option '+PrintVMOptions'*<?-Xss1m, -Xmx32m, -Dkey=a b, -XX:+PrintVMOptions, -Xmx34m?><34>" \
    -Xss1m -XX:VMOptionsFile=options -Xmx34m Ask arguments heap
echo -XX:VMOptionsFile=circle >circle
check 1 err 'may not refer to a VM options file' -XX:VMOptionsFile=circle -version
check 1 err 'is already specified' -XX:VMOptionsFile=options -XX:VMOptionsFile=options -version
JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=options _JAVA_OPTIONS=-XX:VMOptionsFile=options check 0 out '<32>' -XX:VMOptionsFile=options Ask heap
check 1 err "Could not open options file 'missing'" -XX:VMOptionsFile=missing -version

# Failures
check 0 out 'OutOfMemoryError: Java heap space*<caught><caught>' -Xmx32m '-XX:OnOutOfMemoryError=echo %p $PPID 5%% >>ran; echo b >>ran' \
    '-XX:OnOutOfMemoryError=echo c >>ran' Ask full full
expect "the commands run once, in order" grep -qzP '^(\d+) \1 5%\nb\nc\n$' ran
mkdir dumps
check 3 out 'Dumping heap to dumps/java_pid*.hprof ...*Heap dump file created*Terminating' -Xmx32m -XX:+HeapDumpOnOutOfMemoryError \
    -XX:HeapDumpPath=dumps -XX:+ExitOnOutOfMemoryError Ask full
expect "the dump is private" test "$(stat -c %a dumps/*.hprof)" = 600
check 0 out 'Unable to create Ask.java: File exists*<caught>' -Xmx32m Ask HeapDumpOnOutOfMemoryError=true HeapDumpPath=Ask.java full
check 137 out 'Executing' -Xmx32m '-XX:OnOutOfMemoryError=kill -9 %p' Ask full
check 134 out 'Aborting due to java.lang.OutOfMemoryError: Java heap space' -Xmx32m -XX:+CrashOnOutOfMemoryError Ask full
check 1 out 'OnError=*Executing' -Xmx32m -XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash -XX:ErrorFile=crash-%p.log \
    '-XX:OnError=cp crash-%p.log seen' Ask full
expect "a command finds the report of the crash" grep -q 'at Ask.answer' seen

finish
