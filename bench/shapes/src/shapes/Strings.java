package shapes;

import java.util.*;
import java.util.regex.*;
import org.openjdk.jmh.annotations.Benchmark;

/** Making text and taking it apart. */
public class Strings extends Shapes {
    static final Pattern ASSIGNMENT = Pattern.compile("([a-z]\\w*)=(\\d+)");

    final String[] made = new String[SIZE], lines = new String[SIZE];

    public Strings() {
        Arrays.setAll(lines, i -> ints[i] + "," + words[i] + "=" + i + "," + ints[SIZE - 1 - i]);
    }

    @Benchmark
    public long concatenation() {
        for (int i = 0; i < SIZE; i++) made[i] = "item " + words[i] + ": " + ints[i];
        return made[5].hashCode();
    }

    @Benchmark
    public long builder() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < SIZE; i++) text.append(words[i]).append('=').append(ints[i]).append(", ");
        return text.toString().length();
    }

    @Benchmark
    public long localStringBuffer() {
        long sum = 0;
        for (String word : words) sum += new StringBuffer().append('<').append(word).append('/').append('>').length();
        return sum;
    }

    @Benchmark
    public long splitAndParse() {
        long sum = 0;
        for (String line : lines) {
            String[] fields = line.split(",");
            sum += Integer.parseInt(fields[0]) - Integer.parseInt(fields[2]) + fields[1].indexOf('=');
        }
        return sum;
    }

    @Benchmark
    public long format() {
        for (int i = 0; i < 64; i++) made[i] = String.format(Locale.ROOT, "%-8s %6d %.2f", words[i], ints[i], doubles[i]);
        return made[5].hashCode();
    }

    @Benchmark
    public long regex() {
        long sum = 0;
        for (String line : lines) {
            Matcher matcher = ASSIGNMENT.matcher(line);
            if (matcher.find()) sum += matcher.group(1).length() + matcher.end();
        }
        return sum;
    }
}
