import java.util.concurrent.Callable;

class Attempt {
    /** Prints the result or what was thrown, without the hash codes of objects. */
    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e.toString().replaceAll("@\\p{XDigit}+", "@"));
        }
    }
}
