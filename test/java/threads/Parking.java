import java.util.concurrent.locks.LockSupport;

/** The permit of park and unpark, its time limits, and a ping-pong that loses no wake-up. */
public class Parking {
    static volatile int turn;

    static void play(int parity, Thread other) {
        for (int round = parity; round < 2000; round += 2) {
            while (turn != round) LockSupport.park();
            turn++;
            LockSupport.unpark(other);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread self = Thread.currentThread();
        LockSupport.unpark(self);
        LockSupport.unpark(self);
        Thread.sleep(1);
        LockSupport.park();
        long start = System.nanoTime();
        LockSupport.parkNanos(20_000_000);
        System.out.println("permits do not add up: " + (System.nanoTime() - start >= 20_000_000));

        long until = System.currentTimeMillis() + 20;
        LockSupport.parkUntil(until);
        System.out.println("parked until the deadline: " + (System.currentTimeMillis() >= until));
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(-1);

        Thread partner = new Thread(() -> play(1, self));
        LockSupport.unpark(partner);
        partner.start();
        play(0, partner);
        partner.join();
        LockSupport.unpark(partner);
        System.out.println("turns " + turn);

        Thread patient = new Thread(() -> LockSupport.parkNanos("blocker", Long.MAX_VALUE));
        patient.start();
        Await.state(patient, Thread.State.TIMED_WAITING);
        System.out.println("parked on " + LockSupport.getBlocker(patient));
        LockSupport.unpark(patient);
        patient.join();
    }
}
