package shapes;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;

/** Code that is safe for many threads, while only one uses it. */
public class Locks extends Shapes {
    final ReentrantLock lock = new ReentrantLock();
    final AtomicLong counter = new AtomicLong();
    final ConcurrentHashMap<String, Integer> lengths = new ConcurrentHashMap<>();
    long balance;

    synchronized void deposit(int amount) {
        balance += amount;
    }

    @Benchmark
    public long synchronizedMethod() {
        balance = 0;
        for (int n : ints) deposit(n);
        return balance;
    }

    @Benchmark
    public long reentrantLock() {
        balance = 0;
        for (int n : ints) {
            lock.lock();
            try {
                balance += n;
            } finally {
                lock.unlock();
            }
        }
        return balance;
    }

    @Benchmark
    public long atomics() {
        counter.set(0);
        for (int n : ints) counter.accumulateAndGet(counter.incrementAndGet() + n % 3, Math::max);
        return counter.get();
    }

    @Benchmark
    public long concurrentMap() {
        long sum = 0;
        for (String word : words) sum += lengths.computeIfAbsent(word, String::length);
        return sum;
    }
}
