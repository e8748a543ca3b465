// releases: 17
/** A loader that waits on its own lock is woken by a second request for the same class, which then gets the result. */
public class WaitingLoader extends ClassLoader {
    public static class Wanted {}

    static final String WANTED = "WaitingLoader$Wanted";
    int requests;

    @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (!name.equals(WANTED)) return super.loadClass(name);
        requests++;
        byte[] bytes = OwnClasses.file(name);
        try {
            wait();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    Class<?> find() {
        try {
            return Class.forName(WANTED, false, this);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        WaitingLoader loader = new WaitingLoader();
        Thread first = new Thread(loader::find);
        first.start();
        while (first.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.currentThread().interrupt();
        System.out.println(loader.find().getClassLoader() == loader);
        System.out.println("still interrupted: " + Thread.interrupted());
        first.join();
        System.out.println(loader.requests + " request");
    }
}
