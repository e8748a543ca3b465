import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

/** Rows NAME LENGTH: one job of virtual threads, LENGTH times over. Prints a checksum. */
public class Rows {
    static final LongAdder SUM = new LongAdder();

    interface Task {
        void run(int index) throws Exception;
    }

    static void inThreads(int count, Task task) {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int index = i;
                executor.execute(() -> {
                    try {
                        task.run(index);
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                });
            }
        }
    }

    static void shortTasks() {
        inThreads(1_000_000, index -> SUM.add(Integer.toString(index).hashCode()));
    }

    /** A hundred pipelines of four stages, with room for one item between two stages. */
    static void handOffs() {
        int stages = 4, pipelines = 100, items = 4000;
        List<BlockingQueue<Long>> queues = new ArrayList<>();
        for (int i = 0; i < pipelines * stages; i++)
            queues.add(i % 2 == 0 ? new ArrayBlockingQueue<>(1) : new SynchronousQueue<>());
        inThreads(pipelines * stages, index -> {
            int stage = index % stages;
            for (long item = 0; item < items; item++) {
                long value = stage == 0 ? item : queues.get(index).take() * 3 + 1;
                if (stage == stages - 1) SUM.add(value);
                else queues.get(index + 1).put(value);
            }
        });
    }

    /** Ten threads share each monitor. */
    static void monitors() {
        int[][] counters = new int[5000][1];
        inThreads(10 * counters.length, index -> {
            int[] counter = counters[index % counters.length];
            for (int i = 0; i < 4; i++) {
                synchronized (counter) {
                    Thread.sleep(1);
                    SUM.add(++counter[0]);
                }
            }
        });
    }

    static void parked() {
        int count = 1_000_000;
        CountDownLatch all = new CountDownLatch(count);
        inThreads(count, index -> {
            all.countDown();
            all.await();
            SUM.add(index);
        });
    }

    public static void main(String[] args) throws Exception {
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            switch (args[0]) {
                case "tasks" -> shortTasks();
                case "hand-offs" -> handOffs();
                case "monitors" -> monitors();
                case "parked" -> parked();
                case "server" -> SUM.add(Server.serveOneClient());
                default -> throw new IllegalArgumentException("there is no row " + args[0]);
            }
        }
        System.out.println(SUM);
    }
}
