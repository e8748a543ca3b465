// options: -XX:-StackTraceInThrowable

/** Without a trace there is no frame to describe a null by, either. */
public class NoStackTraces {
    public static void main(String[] args) {
        try {
            System.out.println(System.getProperty("absent").length());
        } catch (NullPointerException e) {
            System.out.println(e + " " + e.getStackTrace().length);
        }
    }
}
