// thaw-options: -Xbatch
import java.util.*;

/** Objects that hot code merges or locks without making them appear, whole and locked, when a rare path needs them. */
public class RemovedObjects {
    static final int USUAL = 700;
    static Object kept;

    static final class Point {
        int x;
        long y;
        Point(int x, long y) { this.x = x; this.y = y; }
        Point plus(int n) { return new Point(x + n, y * 3 + x); }
        public String toString() { return x + "," + y; }
    }

    static final class Counter {
        int count;
        synchronized int add(int n, boolean rare, int[] numbers) {
            count += n + nested(rare) + numbers[0];
            if (rare) notify();
            return count;
        }
        synchronized int nested(boolean rare) { return rare && Thread.holdsLock(kept = this) ? 1000 : 0; }
        synchronized int call(int n) { return count = fail(n); }
        synchronized void divide(int n) { count += 5000 / n; }
        synchronized void tick() { count++; }
    }

    static int fail(int n) { return n < USUAL ? n : Integer.parseInt("no" + n); }

    static Object merged(int n, boolean rare) {
        Point p = (n & 1) == 0 ? new Point(n, 1) : new Point(2, n);
        p.x += 5;
        return rare ? p : (Object) (p.x + p.y);
    }

    static Object carried(int n, boolean rare) {
        Point p = new Point(n, 0), q = new Point(0, n);
        for (int i = 0; i < 8; i++) {
            Point swapped = p;
            p = i % 3 == 0 ? q : q.plus(i);
            q = swapped;
            q.y++;
            if (rare && i == n % 8) return p + " " + q;
        }
        return p.y - q.x;
    }

    static Object twoNames(int n, boolean rare) {
        Point first = new Point(n, 1), p = (n & 1) == 0 ? first : new Point(2, n);
        p.x += 7;
        return first.x + (p == first ? 100 : 0);
    }

    static Object twoPhis(int n, boolean rare) {
        Point p = new Point(1, 1), q = new Point(2, 2);
        for (int i = 0; i < 5; i++) {
            p.x += q.x;
            if (i == n % 4) p = q = new Point(i, n);
        }
        return q.x + p.x;
    }

    static Object previous(int n, boolean rare) {
        Point old = new Point(0, 0), p = new Point(1, 1);
        for (int i = 0; i < 5; i++) {
            old = p;
            if (i != n % 7) p = p.plus(i);
            old.x++;
        }
        return old.x * 100 + p.x;
    }

    static Object boxed(int n, boolean rare) {
        Integer box = n % 4 * 100;
        Long sum = 0L;
        for (int i = 0; i < 4; i++) sum += box;
        if (rare) return (box == Integer.valueOf(n % 4 * 100)) + " " + (sum == Long.valueOf(n % 4 * 400)) + " " + sum;
        return sum + box > 700;
    }

    static Object boxIdentity(int n, boolean rare) {
        Integer one = n % 300, other = n % 300;
        return one == other;
    }

    static Object optional(int n, boolean rare) {
        Optional<String> text = Optional.ofNullable(n % 3 == 0 ? null : "text");
        return rare ? text + " " + (text == Optional.<String>empty()) : text.orElse("none");
    }

    static final class Pair { int first, second; }
    static final class Wide { long value; }
    static final class Holder { Object content; }

    static void touch(Object object) {
        if (object instanceof Pair pair) pair.second = 5;
    }

    /** A store that never runs, as it is for another class, would hit the high half of the long. */
    static Object otherClass(int n, boolean rare) {
        Wide wide = new Wide();
        Holder holder = new Holder();
        wide.value = -n;
        holder.content = wide;
        for (int i = 0; i < n % 3; i++) touch(holder.content);
        if (rare) kept = n;
        return wide.value;
    }

    static Object locked(int n, boolean rare) {
        Counter counter = new Counter();
        int sum = counter.add(n, false, new int[1]) + counter.add(2, rare, new int[1]);
        return rare ? sum + " " + Thread.holdsLock(counter) : sum > 500;
    }

    static final int[] ONE = {1};
    static Object lockedAndFailing(int n, boolean rare) { return new Counter().add(n, false, rare ? null : ONE); }
    static Object lockedAndThrowing(int n, boolean rare) { return new Counter().call(n); }

    static Object block(int n, boolean rare) {
        Point p = new Point(n, 0);
        synchronized (p) {
            synchronized (p) { p.y = p.x * 2L; }
            if (rare) p.notifyAll();
        }
        return p.y;
    }

    static Object buffer(int n, boolean rare) {
        StringBuffer text = new StringBuffer();
        text.append('a').append(n).append(rare ? "\u20ac, and more than fits" : "b");
        return text.toString();
    }

    static final Counter SHARED = new Counter();
    static Object coarsened(int n, boolean rare) {
        SHARED.tick();
        SHARED.tick();
        return SHARED.nested(rare) + " " + Thread.holdsLock(SHARED);
    }

    static int ticks(Counter counter, int[] numbers) {
        for (int n : numbers) counter.divide(n);
        return counter.count;
    }

    static Object lockedLoop(int n, boolean rare) {
        Counter counter = (Counter) (kept = new Counter());
        int[] numbers = new int[n % 37];
        Arrays.fill(numbers, n);
        if (rare && n % 2 == 0) numbers[n % 19] = 0;
        return ticks(counter, numbers) + " " + Thread.holdsLock(counter);
    }

    interface Case { Object run(int n, boolean rare); }

    static void repeat(String name, Case body) {
        long hash = 0;
        for (int n = 0; n < USUAL + 12; n++) {
            try {
                hash = hash * 31 + body.run(n, n >= USUAL).toString().hashCode();
            } catch (RuntimeException e) {
                hash = hash * 31 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + hash + " " + (kept != null && Thread.holdsLock(kept)));
    }

    public static void main(String[] args) throws Exception {
        repeat("merged", RemovedObjects::merged);
        repeat("carried", RemovedObjects::carried);
        repeat("two names", RemovedObjects::twoNames);
        repeat("two phis", RemovedObjects::twoPhis);
        repeat("previous", RemovedObjects::previous);
        repeat("boxed", RemovedObjects::boxed);
        repeat("box identity", RemovedObjects::boxIdentity);
        repeat("optional", RemovedObjects::optional);
        for (int i = 0; i < USUAL; i++) touch(new Pair());
        repeat("other class", RemovedObjects::otherClass);
        repeat("locked", RemovedObjects::locked);
        repeat("locked and failing", RemovedObjects::lockedAndFailing);
        repeat("locked and throwing", RemovedObjects::lockedAndThrowing);
        repeat("block", RemovedObjects::block);
        repeat("buffer", RemovedObjects::buffer);
        repeat("coarsened", RemovedObjects::coarsened);
        repeat("locked loop", RemovedObjects::lockedLoop);
        Runnable count = () -> {
            for (int i = 0; i < 5000; i++) {
                coarsened(i, false);
                ticks(SHARED, new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
            }
        };
        Thread other = new Thread(count);
        other.start();
        count.run();
        other.join();
        System.out.println(SHARED.count);
    }
}
