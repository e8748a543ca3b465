// options: -Djdk.attach.allowAttachSelf -XX:+StartAttachListener
// options-25: -Djdk.attach.vm.streaming=false -Xlog:disable
// There HotSpot would log bad requests, and write a long answer while the world, and so this reader, is stopped.
// skip: gc comp deopt
// The listener is C, and those ways only slow down the JDK's client.
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Speaks the attach protocol to its own VM, well and badly. */
public class SelfAttach {
    static final long PID = ProcessHandle.current().pid();
    static final Path SOCKET = Path.of("/tmp/.java_pid" + PID);

    public static void agentmain(String options, Instrumentation instrumentation) {
        System.out.println("the agent has " + options + " on " + Thread.currentThread().getName());
    }

    static String send(String request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(SOCKET))) {
            try {
                channel.write(ByteBuffer.wrap(request.getBytes()));
                channel.shutdownOutput();
                return new String(Channels.newInputStream(channel).readAllBytes());
            } catch (IOException hungUp) {
                return "";
            }
        }
    }

    static String jcmd(String line) throws IOException { return send("1\0jcmd\0" + line + "\0\0\0"); }

    static void show(String request, String reply) { System.out.println(request + " -> " + reply.strip().replace('\n', '|')); }

    static void showLines(String reply, String pattern) {
        reply.lines().filter(line -> line.matches(pattern)).forEach(line -> System.out.println(line.replaceAll("0x\\p{XDigit}+", "0x")));
    }

    static void sendMalformed() throws IOException {
        String whole = "1\0printflag\0UsePerfData\0\0\0";
        for (int length = 0; length < whole.length(); length++)
            if (send(whole.substring(0, length)).startsWith("0")) System.out.println("served " + length + " bytes");
        show("whole", send(whole));
        if (Runtime.version().feature() < 25) show("version 3", send("3\0a\0b\0c\0d\0")); // Later ones hang up.
        show("long operation", send("1\0" + "a".repeat(30) + "\0\0\0\0"));
        show("long argument", jcmd("a".repeat(2000)));
        show("unknown operation", send("1\0nothing\0\0\0\0"));
        show("unknown command", jcmd("VM.nothing").replace(": VM.nothing", ""));
        for (String line : new String[] {"VM.version x", "VM.uptime -date=maybe", "VM.uptime -date -date", "VM.uptime x=1",
                 "VM.uptime \"a", "GC.heap_dump", "GC.heap_dump -gz=11 unwritten", "GC.class_histogram -parallel=x",
                 "help nothing", "VM.set_flag", "VM.set_flag Nothing 1", "VM.set_flag MaxHeapSize 1",
                 "VM.set_flag PrintClassHistogram", "VM.set_flag PrintClassHistogram x", "VM.set_flag HeapDumpPath 'a b=c'",
                 "VM.class_hierarchy java.lang.Integer", "ManagementAgent.status"})
            show(line, jcmd(line));
        show("the flag", send("1\0printflag\0HeapDumpPath\0\0\0"));
        show("a fixed flag", send("1\0setflag\0MaxHeapSize\0001\0\0"));
        show("a bad scope", send("1\0dumpheap\0unwritten\0-some\0\0"));
    }

    static void loadAgents() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "SelfAttach");
        new JarOutputStream(Files.newOutputStream(Path.of("agent.jar")), manifest).close();
        System.setProperty("colour", "blue");
        VirtualMachine self = VirtualMachine.attach(Long.toString(PID));
        System.out.println(self.getSystemProperties().getProperty("colour"));
        System.out.println(self.getAgentProperties().getProperty("sun.java.command"));
        self.loadAgent("agent.jar", "a=1");
        show("by jcmd", jcmd("JVMTI.agent_load agent.jar \"b=2\""));
        try {
            self.loadAgentLibrary("nothing");
        } catch (AgentLoadException e) {
            System.out.println("refused: " + e.getMessage().contains("nothing was not loaded"));
        }
    }

    static void findDeadlock() throws Exception {
        Threads.deadlock(SelfAttach.class);
        String dump = jcmd("Thread.print -l");
        showLines(dump.split("\n\"two\"")[1].split("\n\"")[0], "\t- <.*ReentrantLock.*");
        showLines(dump.substring(dump.indexOf("Found one")), "(?!\tat Threads\\$\\$|\tat java.lang.Thread).*");
    }

    static SelfAttach[] kept;

    public static void main(String[] args) throws Exception {
        while (!Files.exists(SOCKET)) Thread.sleep(1);
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(SOCKET)));
        sendMalformed();
        loadAgents();
        findDeadlock();
        kept = new SelfAttach[1000];
        for (int i = 0; i < 2500; i++) kept[i % kept.length] = new SelfAttach();
        showLines(jcmd("GC.class_histogram").replaceAll("(?m)^ *\\d+: +(\\d+) +\\d+", "$1"), ".* (\\[L)?SelfAttach;?");
    }
}
