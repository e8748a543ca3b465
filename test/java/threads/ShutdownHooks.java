/** System.exit from another thread runs the hooks while main is still busy, and its status counts. */
public class ShutdownHooks {
    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread main = Thread.currentThread(), removed = new Thread(() -> System.out.println("removed hook"));
        runtime.addShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> {
            System.out.println("main is alive: " + main.isAlive());
            try {
                runtime.addShutdownHook(new Thread());
            } catch (IllegalStateException e) {
                System.out.println(e);
            }
        }));
        System.out.println("removed: " + runtime.removeShutdownHook(removed));
        new Thread(() -> System.exit(7)).start();
        main.join();
    }
}
