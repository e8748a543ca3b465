import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** An identity hash is as good as a random 31-bit number, and nothing that happens to its object's lock changes it. */
// options: -Xmx64m
public class IdentityHashes {
    static int hash(Object object) {
        int hash = System.identityHashCode(object);
        if (hash <= 0 || hash != object.hashCode()) throw new AssertionError("a hash of " + hash);
        return hash;
    }

    /** Each object is made where a dead one lay. */
    static void distinctAfterCollections() {
        Set<Integer> seen = new HashSet<>();
        for (int round = 0; round < 8; round++) {
            System.gc();
            for (int i = 0; i < 50; i++) seen.add(hash(new Object()));
        }
        System.out.println("distinct after collections: " + (seen.size() >= 399));
    }

    static void distinctAmongThreads() throws InterruptedException {
        Set<Integer> seen = new HashSet<>();
        for (int i = 0; i < 20; i++) inThread(() -> { for (int j = 0; j < 20; j++) seen.add(hash(new int[0])); });
        System.out.println("distinct among threads: " + (seen.size() >= 399));
    }

    /** The bounds are nine standard deviations from the mean. */
    static void everyBitVaries() {
        int[] ones = new int[31];
        for (int i = 0; i < 2000; i++)
            for (int hash = hash(new Object()), bit = 0; bit < 31; bit++) ones[bit] += hash >> bit & 1;
        boolean even = true;
        for (int count : ones) even &= count > 800 && count < 1200;
        System.out.println("every bit varies: " + even);
    }

    static void inThread(Runnable work) throws InterruptedException {
        Thread thread = new Thread(work);
        thread.start();
        thread.join();
    }

    interface Use { int hashDuring(Object object) throws Exception; }

    static int lockedDeeply(Object object, int depth) {
        synchronized (object) { return depth == 0 ? hash(object) : lockedDeeply(object, depth - 1); }
    }

    static int askedByAnother(Object object) throws InterruptedException {
        int[] answer = new int[1];
        synchronized (object) { inThread(() -> answer[0] = hash(object)); }
        return answer[0];
    }

    static int afterWaiting(Object object) throws InterruptedException {
        synchronized (object) {
            object.wait(1);
            return hash(object);
        }
    }

    static int acrossCollection(Object object) {
        synchronized (object) {
            int hash = hash(object);
            System.gc();
            return hash(object) == hash ? hash : 0;
        }
    }

    /** Once with the hash chosen before the use, and once during it. */
    static void survives(String name, Use use) throws Exception {
        Object early = new Object(), late = new Object();
        int before = hash(early), during = use.hashDuring(late);
        boolean same = use.hashDuring(early) == before && hash(early) == before && hash(late) == during;
        System.gc();
        same &= hash(early) == before && hash(late) == during && use.hashDuring(late) == during;
        System.out.println(name + ": " + same + ", still locked: " + (Thread.holdsLock(early) || Thread.holdsLock(late)));
    }

    static boolean holdAll(Object[] objects, int[] hashes, int next) {
        if (next == objects.length) {
            System.gc();
            for (int i = 0; i < next; i++)
                if (hash(objects[i]) != hashes[i] || !Thread.holdsLock(objects[i])) return false;
            return true;
        }
        if (next % 2 == 0) hashes[next] = hash(objects[next]);
        synchronized (objects[next]) {
            if (next % 2 == 1) hashes[next] = hash(objects[next]);
            if (!holdAll(objects, hashes, next + 1)) return false;
        }
        return hash(objects[next]) == hashes[next] && !Thread.holdsLock(objects[next]);
    }

    static void manyHeldAtOnce() {
        Object[] objects = new Object[150];
        for (int i = 0; i < objects.length; i++) objects[i] = new Object();
        System.out.println("many held at once: " + holdAll(objects, new int[objects.length], 0));
    }

    static void notOwnedByHashing() {
        int refused = 0;
        for (int i = 0; i < 200; i++) {
            Object object = new Object();
            hash(object);
            try {
                object.notify();
            } catch (IllegalMonitorStateException e) {
                refused++;
            }
        }
        System.out.println("notify refused: " + refused);
    }

    static class Counter implements Cloneable {
        int count;
        @Override public Counter clone() throws CloneNotSupportedException { return (Counter) super.clone(); }
    }

    static void clonesHaveTheirOwn() throws Exception {
        Counter original = new Counter();
        int hash = hash(original);
        synchronized (original) {
            Counter copy = original.clone();
            System.out.println("clone: " + (hash(copy) != hash) + ", locked: " + Thread.holdsLock(copy));
        }
    }

    /** Survivors that lie far apart are what a collector moves. */
    static void sparseSurvivors() {
        Object[] kept = new Object[400];
        int[] hashes = new int[kept.length];
        for (int i = 0; i < kept.length * 20; i++) {
            Object object = new byte[500];
            if (i % 20 == 0) hashes[i / 20] = hash(kept[i / 20] = object);
            else escaped = object;
        }
        System.gc();
        boolean same = true;
        for (int i = 0; i < kept.length; i++) same &= hash(kept[i]) == hashes[i];
        System.out.println("sparse survivors: " + same);
    }
    static Object escaped;

    /** All threads work on the newest object, so that first hashes, locks and inflations of it overlap. */
    static void races() throws InterruptedException {
        Counter[] objects = new Counter[3000];
        for (int i = 0; i < objects.length; i++) objects[i] = new Counter();
        int[][] seen = new int[4][objects.length];
        AtomicInteger turn = new AtomicInteger();
        CountDownLatch start = new CountDownLatch(seen.length);
        Thread[] threads = new Thread[seen.length];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            (threads[t] = new Thread(() -> {
                for (start.countDown(); start.getCount() > 0;) Thread.yield();
                for (int step; (step = turn.getAndIncrement()) < 8 * objects.length;) {
                    int i = step / 8, hash = (i + id) % 3 == 0 ? hash(objects[i]) : 0;
                    synchronized (objects[i]) {
                        objects[i].count++;
                        if (hash == 0) hash = hash(objects[i]);
                        if (step % 499 == 0) Thread.yield();
                    }
                    seen[id][i] = seen[id][i] == 0 || seen[id][i] == hash ? hash : -1;
                    if (step % 9973 == 0) System.gc();
                }
            })).start();
        }
        for (Thread thread : threads) thread.join();
        int changed = 0, miscounted = 0;
        for (int i = 0; i < objects.length; i++) {
            for (int[] hashes : seen) if (hashes[i] != 0 && hashes[i] != hash(objects[i])) changed++;
            if (objects[i].count != 8) miscounted++;
        }
        System.out.println("races: " + changed + " changed, " + miscounted + " miscounted");
    }

    public static void main(String[] args) throws Exception {
        System.out.println("null: " + System.identityHashCode(null));
        distinctAfterCollections();
        distinctAmongThreads();
        everyBitVaries();
        survives("locked", object -> lockedDeeply(object, 0));
        survives("locked again", object -> lockedDeeply(object, 3));
        survives("locked too often for a thin lock", object -> lockedDeeply(object, 600));
        survives("asked by another thread", IdentityHashes::askedByAnother);
        survives("after waiting", IdentityHashes::afterWaiting);
        survives("across a collection", IdentityHashes::acrossCollection);
        manyHeldAtOnce();
        notOwnedByHashing();
        clonesHaveTheirOwn();
        sparseSurvivors();
        races();
    }
}
