package shapes;

import java.util.*;
import org.openjdk.jmh.annotations.Benchmark;

/** Short-lived objects: some that a compiler can remove, and some that it cannot. */
public class Allocation extends Shapes {
    record Point(int x, int y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    record Link(int value, Link next) {}

    final byte[][] buffers = new byte[SIZE][];
    Link list;

    @Benchmark
    public long carriedAroundLoop() {
        Point at = new Point(0, 0);
        for (int n : ints) at = at.plus(new Point(n & 15, n >> 16));
        return at.x * 31L + at.y;
    }

    @Benchmark
    public long linkedObjects() {
        Link head = null;
        for (int n : ints) head = new Link(n, head);
        list = head;
        return head.value + head.next.value;
    }

    @Benchmark
    public long smallArrays() {
        for (int i = 0; i < SIZE; i++) buffers[i] = new byte[ints[i] & 255];
        return buffers[5].length;
    }

    @Benchmark
    public long boxing() {
        List<Integer> boxes = new ArrayList<>();
        for (int n : ints) boxes.add(n);
        Long sum = 0L;
        for (Integer box : boxes) sum += box;
        return sum;
    }
}
