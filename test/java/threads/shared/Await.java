/** Waits for another thread to get somewhere, however long that takes. */
class Await {
    static void state(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    /** A thread that is blocked in the system counts as RUNNABLE, so only its stack tells. */
    static void nativeMethod(Thread thread, String name) {
        for (;; Thread.yield()) {
            StackTraceElement[] frames = thread.getStackTrace();
            if (frames.length > 0 && frames[0].isNativeMethod() && frames[0].getMethodName().equals(name)) return;
        }
    }
}
