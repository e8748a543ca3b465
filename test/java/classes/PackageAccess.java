// releases: 17 21
// options: -Djava.security.manager=allow --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.security.Permission;
import java.util.concurrent.Callable;

/** A security manager refuses a package to code that has not reached the class before, however it asks. */
@SuppressWarnings("removal")
public class PackageAccess {
    static class Early { static Object reach() { return jdk.internal.misc.Signal.class; } }

    static class Late {
        static Object reach() { return jdk.internal.misc.Signal.class; }
        static Object reachAnother() { return jdk.internal.misc.TerminatingThreadLocal.class; }
    }

    static void attempt(String title, Callable<Object> action) throws Exception {
        try {
            System.out.println(title + ": " + action.call());
        } catch (SecurityException e) {
            System.out.println(title + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        attempt("before", Early::reach);
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {}

            @Override
            public void checkPackageAccess(String name) {
                if (name.equals("jdk.internal.misc")) throw new SecurityException(name);
            }
        });
        attempt("the same class", Late::reach);
        attempt("another class", Late::reachAnother);
        attempt("by name", () -> Class.forName("jdk.internal.misc.VM", false, PackageAccess.class.getClassLoader()));
    }
}
