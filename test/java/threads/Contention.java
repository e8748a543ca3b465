import java.util.Random;

/** Locks are inflated, waited on, interrupted and deflated by collections all at once, and still exclude. */
public class Contention {
    static final int ROUNDS = 20_000;

    static class Account {
        int balance;
        Thread inside;
    }

    static final Account[] accounts = {new Account(), new Account(), new Account()};
    static final Thread[] workers = new Thread[6];

    static void deposit(Account account, int choice) throws InterruptedException {
        synchronized (account) {
            account.inside = Thread.currentThread();
            int balance = account.balance;
            if (choice < 5) Thread.yield();
            synchronized (account) {
                account.balance = balance + 1;
            }
            if (account.inside != Thread.currentThread()) System.out.println("two threads are inside");
            if (choice == 10) account.wait(1);
            else if (choice < 20) account.notifyAll();
            else if (choice < 40) account.notify();
            else if (choice == 40) workers[balance % workers.length].interrupt();
        }
    }

    static void work() {
        Random random = new Random(Thread.currentThread().getId());
        for (int i = 1; i <= ROUNDS; i++) {
            try {
                deposit(accounts[random.nextInt(accounts.length)], random.nextInt(500));
            } catch (InterruptedException e) {
                // The deposit was made before the wait.
            }
            if (i % 4000 == 0) System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < workers.length; i++) workers[i] = new Thread(Contention::work);
        for (Thread worker : workers) worker.start();
        for (Thread worker : workers) worker.join();
        int total = 0;
        for (Account account : accounts) total += account.balance;
        System.out.println("total " + total);
    }
}
