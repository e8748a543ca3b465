#!/bin/bash
# A file that the VM writes for a program gets the name that java.io would give it.
source "$(dirname "$0")/../runner/cli.sh"

cat >Dump.java <<'END'
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;

public class Dump {
    static final String NAME = "gr\u00f6\u00dfe-\ud83d\udce6";

    public static void main(String[] args) throws Exception {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        bean.dumpHeap(NAME + ".hprof", true);
        bean.setVMOption("HeapDumpPath", NAME + ".full");
        String kept = bean.getVMOption("HeapDumpPath").getValue();
        try {
            System.out.println(new long[100 << 20].length);
        } catch (OutOfMemoryError full) {
            System.out.println("found " + new File(NAME + ".hprof").delete() + " " + new File(NAME + ".full").delete()
                    + ", kept " + kept.startsWith(NAME));
        }
    }
}
END
compile Dump.java
LC_ALL=C.UTF-8 check 0 out 'found true true, kept true' -Xmx32m -XX:+HeapDumpOnOutOfMemoryError Dump
LC_ALL=C check 0 out 'found true true' -Xmx32m -XX:+HeapDumpOnOutOfMemoryError Dump
finish
