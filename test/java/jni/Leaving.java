/** A thread that detaches gives up its monitors, and a loader that dies gives up its library. */
public class Leaving {
    public static class User implements Runnable {
        static native void lockAndDetach(Object lock);

        @Override public void run() {
            System.loadLibrary("Leaving");
            Object lock = new Object();
            lockAndDetach(lock);
            synchronized (lock) {
                System.out.println("the monitor is free");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            NewLoader.run("Leaving$User");
            while (System.clearProperty("unloaded") == null) {
                System.gc();
                Thread.sleep(10);
            }
            System.out.println("JNI_OnUnload ran");
        }
    }
}
