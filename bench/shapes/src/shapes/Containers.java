package shapes;

import java.util.*;
import java.util.stream.*;
import org.openjdk.jmh.annotations.Benchmark;

/** Collections, sorting and streams. */
public class Containers extends Shapes {
    record Sale(String item, int amount) {}

    final List<Sale> sales = IntStream.range(0, SIZE).mapToObj(i -> new Sale(words[i], ints[i] % 50)).toList();

    @Benchmark
    public long hashMapCounts() {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) counts.merge(word, 1, Integer::sum);
        return counts.size() * 1000L + counts.get(words[5]);
    }

    @Benchmark
    public long setOfRecords() {
        return new HashSet<>(sales).size();
    }

    @Benchmark
    public long treeMap() {
        TreeMap<Integer, String> map = new TreeMap<>();
        for (int i = 0; i < SIZE; i++) map.put(ints[i], words[i]);
        long sum = 0;
        for (Map.Entry<Integer, String> entry : map.tailMap(500_000).entrySet()) sum += entry.getKey() + entry.getValue().length();
        return sum;
    }

    @Benchmark
    public long sortInts() {
        int[] sorted = ints.clone();
        Arrays.sort(sorted);
        return sorted[5] + sorted[SIZE / 2];
    }

    @Benchmark
    public long sortWithComparator() {
        List<Sale> sorted = new ArrayList<>(sales);
        sorted.sort(Comparator.comparingInt(Sale::amount).thenComparing(Sale::item));
        return sorted.get(SIZE / 2).item.hashCode();
    }

    @Benchmark
    public long intStream() {
        return Arrays.stream(ints).filter(n -> n % 3 != 0).mapToLong(n -> n * 7L).sum();
    }

    @Benchmark
    public long groupingStream() {
        return sales.stream().filter(sale -> sale.amount > 5)
                .collect(Collectors.groupingBy(Sale::item, Collectors.summingInt(Sale::amount))).hashCode();
    }
}
