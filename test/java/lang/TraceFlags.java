// options: -XX:MaxJavaStackTraceDepth=1500 -XX:-ShowCodeDetailsInExceptionMessages -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames
import java.util.function.Supplier;

/** HotSpot's flags for what an exception tells. */
public class TraceFlags {
    public static void main(String[] args) {
        System.out.println(Deep.below(1200).getStackTrace().length + " " + Deep.below(2000).getStackTrace().length);
        Supplier<Throwable> hidden = Throwable::new;
        System.out.println(hidden.get().getStackTrace()[0].getMethodName());
        try {
            System.out.println(System.getProperty("absent").length());
        } catch (NullPointerException e) {
            System.out.println(e);
        }
    }
}
