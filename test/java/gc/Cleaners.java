// options: -XX:MaxDirectMemorySize=8m
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

/** Cleaners run for dead objects, which is also how direct buffers give their memory back. */
public class Cleaners {
    public static void main(String[] args) throws InterruptedException {
        Cleaner cleaner = Cleaner.create();
        CountDownLatch dead = new CountDownLatch(100), live = new CountDownLatch(1);
        for (int i = 0; i < 100; i++) cleaner.register(new Object(), dead::countDown);
        cleaner.register(Cleaners.class, live::countDown);
        System.gc();
        dead.await();
        System.out.println("cleaned the dead; still to clean: " + live.getCount());

        long sum = 0;
        for (int i = 0; i < 40; i++) sum += ByteBuffer.allocateDirect(1 << 20).putInt(4096, i).getInt(4096);
        System.out.println("five times the direct memory limit: " + sum);
    }
}
