import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Runs javac once for each line of stdin, which holds a log file and then javac's arguments. One JVM serves all. */
public class Compile {
    public static void main(String[] args) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = commands.readLine()) != null; ) {
            String[] words = line.split(" +");
            try (PrintWriter log = new PrintWriter(words[0])) {
                javac.run(log, log, Arrays.copyOfRange(words, 1, words.length));
            }
        }
    }
}
