import java.io.IOException;
import java.io.OutputStream;

/** Child processes: their streams, their status, and the signal state that they inherit. */
public class ChildProcesses {
    static Process shell(String script) throws IOException { return new ProcessBuilder("sh", "-c", script).start(); }

    public static void main(String[] args) throws Exception {
        Process upper = shell("tr a-z A-Z; exit 3");
        try (OutputStream in = upper.getOutputStream()) {
            in.write("thaw".getBytes());
        }
        System.out.println(new String(upper.getInputStream().readAllBytes()) + " " + upper.waitFor());

        Process sleeper = shell("exec sleep 60");
        sleeper.destroy();
        System.out.println("destroyed: " + sleeper.onExit().get().exitValue());
        System.out.println("SIGPIPE still ends a child: " + shell("kill -PIPE $$").waitFor());

        try (OutputStream deaf = shell("exit").getOutputStream()) {
            while (true) deaf.write(new byte[1 << 16]);
        } catch (IOException e) {
            System.out.println("a broken pipe is an IOException");
        }
        try {
            new ProcessBuilder("/no/such/program").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
