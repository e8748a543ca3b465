// options: -Xmx32m -Xlog:disable
import java.lang.reflect.Array;

/** The events of allocation: samples, objects that the VM makes, and a full heap. */
public class Allocations {
    static native void sample(Thread thread, int interval, boolean collects);
    static native int stopSampling();
    static native void watchVm(boolean isOn);

    static class Item implements Cloneable {
        Object next;
        long weight;
        Item(Object next) { this.next = next; }
        public Item clone() throws CloneNotSupportedException { return (Item) super.clone(); }
    }

    static volatile Object sink;

    static void make(int count) {
        for (int i = 0; i < count; i++) sink = new Item(null);
    }

    /** The agent calls this for each long[], such as the frames of a trace. */
    static void noteSample() { new Throwable(); }

    static Throwable madeAtDepth(int depth) { return depth == 0 ? new Throwable() : madeAtDepth(depth - 1); }

    /** HotSpot heeds a new interval only after the sample that is due. */
    static void settle(int interval) {
        sample(Thread.currentThread(), interval, false);
        make(400_000);
        stopSampling();
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        settle(24 * 100);
        sample(main, 24 * 100, false);
        make(400_000);
        int samples = stopSampling();
        System.out.println("about one in a hundred: " + (samples > 3000 && samples < 5000));

        sample(main, 0, false);
        Thread other = new Thread(() -> make(1000));
        other.start();
        other.join();
        System.out.println("from another thread: " + stopSampling());

        settle(1000);
        sample(main, 0, false);
        make(5000);
        System.out.println("nearly each: " + (stopSampling() > 4000));

        sample(main, 0, false);
        Throwable deep = madeAtDepth(2000);
        stopSampling();
        System.out.println("a sampled trace starts in " + deep.getStackTrace()[0].getMethodName());

        sample(main, 0, true);
        Item[] kept = new Item[10];
        for (int i = 0; i < kept.length; i++) kept[i] = new Item(String.valueOf(i)).clone();
        stopSampling();
        make(400_000);
        for (Item item : kept) System.out.print(item.next);
        System.out.println();

        watchVm(true);
        sink = new Item(null);
        sink = Array.newInstance(Item.class, 3);
        sink = kept[0].clone();
        sink = kept.clone();
        watchVm(false);

        try {
            sink = new long[50_000_000];
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
