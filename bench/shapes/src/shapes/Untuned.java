package shapes;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;

/** Shapes that no compiler work has looked at. They show whether its gains carry over, so do not profile or tune for them. */
public class Untuned extends Shapes {
    enum Kind { LETTER, DIGIT, SPACE, OTHER }

    sealed interface Term permits Number, Sum, Product {}
    record Number(long value) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}

    static final ThreadLocal<long[]> COUNTER = ThreadLocal.withInitial(() -> new long[1]);

    final String text = String.join(" ", words), accented = text.replace('a', '\u00e4').replace('z', '\u20ac');
    final int[] sorted = Arrays.stream(ints).sorted().toArray();
    final List<String> list = new ArrayList<>(List.of(words));
    final double[] smoothed = new double[SIZE];
    final Term term = term(8, 1);

    private Term term(int depth, int place) {
        if (depth == 0) return new Number(ints[place]);
        Term left = term(depth - 1, 2 * place), right = term(depth - 1, 2 * place + 1);
        return ints[place] % 2 == 0 ? new Sum(left, right) : new Product(left, right);
    }

    @Benchmark
    public long binarySearch() {
        long sum = 0;
        for (int key : ints) sum += Arrays.binarySearch(sorted, key);
        return sum;
    }

    @Benchmark
    public long editDistance() {
        String one = text.substring(0, 64), other = text.substring(100, 164);
        int[] above = new int[other.length() + 1], row = new int[other.length() + 1];
        Arrays.setAll(above, j -> j);
        for (int i = 1; i <= one.length(); i++) {
            row[0] = i;
            for (int j = 1; j <= other.length(); j++)
                row[j] = Math.min(Math.min(row[j - 1], above[j]) + 1, above[j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1));
            int[] spent = above;
            above = row;
            row = spent;
        }
        return above[other.length()];
    }

    @Benchmark
    public long sieve() {
        boolean[] isComposite = new boolean[8 * SIZE];
        long count = 0;
        for (int n = 2; n < isComposite.length; n++) {
            if (isComposite[n]) continue;
            count++;
            for (int multiple = 2 * n; multiple < isComposite.length; multiple += n) isComposite[multiple] = true;
        }
        return count;
    }

    @Benchmark
    public long movingAverage() {
        for (int i = 1; i < SIZE - 1; i++) smoothed[i] = (doubles[i - 1] + doubles[i] + doubles[i + 1]) / 3;
        return Double.doubleToLongBits(smoothed[5]);
    }

    @Benchmark
    public long fnvHash() {
        long hash = 0xcbf29ce484222325L;
        for (byte b : bytes) hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
        return hash;
    }

    @Benchmark
    public long bitSet() {
        BitSet set = new BitSet();
        for (int n : ints) set.set(n % (4 * SIZE));
        long sum = 0;
        for (int n = set.nextSetBit(0); n >= 0; n = set.nextSetBit(n + 1)) sum += n;
        return sum;
    }

    @Benchmark
    public long byteBuffer() {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long sum = 0;
        while (buffer.remaining() >= 15) sum += buffer.get() + buffer.getShort() + buffer.getInt() + buffer.getLong();
        return sum;
    }

    @Benchmark
    public long priorityQueue() {
        PriorityQueue<Integer> largest = new PriorityQueue<>();
        for (int n : ints) {
            largest.add(n);
            if (largest.size() > 100) largest.poll();
        }
        return largest.peek();
    }

    @Benchmark
    public long breadthFirstSearch() {
        int[] distances = new int[SIZE];
        ArrayDeque<Integer> queue = new ArrayDeque<>(List.of(0));
        long sum = distances[0] = 1;
        while (!queue.isEmpty()) {
            int from = queue.poll();
            for (int edge = 0; edge < 3; edge++) {
                int to = ints[(3 * from + edge) % SIZE] % SIZE;
                if (distances[to] != 0) continue;
                sum += distances[to] = distances[from] + 1;
                queue.add(to);
            }
        }
        return sum;
    }

    @Benchmark
    public long leastRecentlyUsed() {
        Map<String, Integer> cache = new LinkedHashMap<>(64, 0.75f, true) {
            @Override protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) { return size() > 100; }
        };
        long sum = 0;
        for (String word : words) sum += cache.computeIfAbsent(word, String::length);
        return sum + cache.size();
    }

    @Benchmark
    public long iteratorRemoval() {
        List<String> copy = new LinkedList<>(list);
        for (Iterator<String> each = copy.iterator(); each.hasNext();) if (each.next().length() % 2 == 0) each.remove();
        return copy.size();
    }

    private static Kind kindOf(char c) {
        return Character.isLetter(c) ? Kind.LETTER : Character.isDigit(c) ? Kind.DIGIT : Character.isWhitespace(c) ? Kind.SPACE : Kind.OTHER;
    }

    @Benchmark
    public long tokenizer() {
        long sum = 0;
        Kind last = Kind.SPACE;
        for (int i = 0; i < text.length(); i++) {
            Kind kind = kindOf(text.charAt(i));
            if (kind == last) continue;
            sum += switch (last = kind) {
                case LETTER -> i;
                case DIGIT -> 2;
                case SPACE, OTHER -> 1;
            };
        }
        return sum;
    }

    @Benchmark
    public long utf8RoundTrip() {
        return new String(accented.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
    }

    @Benchmark
    public long joiningStream() {
        return list.stream().filter(word -> word.length() > 5).map(word -> word.toUpperCase(Locale.ROOT)).distinct()
                .collect(Collectors.joining(",")).length();
    }

    @Benchmark
    public long optionalChain() {
        long sum = 0;
        for (String word : words)
            sum += Optional.of(word).filter(w -> w.charAt(0) > '4').map(String::length).flatMap(n -> n > 6 ? Optional.of(2 * n) : Optional.empty()).orElse(1);
        return sum;
    }

    private static long evaluate(Term term) {
        return switch (term) {
            case Number(long value) -> value;
            case Sum(Term left, Term right) -> evaluate(left) + evaluate(right);
            case Product(Term left, Term right) -> evaluate(left) * evaluate(right);
        };
    }

    @Benchmark
    public long recordPatterns() {
        return evaluate(term);
    }

    @Benchmark
    public long dates() {
        long sum = 0;
        for (int n : ints) sum += LocalDate.ofEpochDay(n % 30_000).plusMonths(7).getDayOfWeek().getValue();
        return sum;
    }

    @Benchmark
    public long factorial() {
        BigInteger product = BigInteger.ONE;
        for (int n = 2; n < 300; n++) product = product.multiply(BigInteger.valueOf(n));
        return product.toString().hashCode();
    }

    @Benchmark
    public long threadLocal() {
        COUNTER.get()[0] = 0;
        for (int n : ints) COUNTER.get()[0] += n;
        return COUNTER.get()[0];
    }

    @Benchmark
    public long futures() {
        long sum = 0;
        for (int n : ints) {
            CompletableFuture<Integer> start = new CompletableFuture<>();
            CompletableFuture<Long> end = start.thenApply(value -> value + 1L).thenCompose(CompletableFuture::completedFuture);
            start.complete(n);
            sum += end.join();
        }
        return sum;
    }
}
