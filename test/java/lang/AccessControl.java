// releases: 17 21
// options: -Djava.security.manager=allow
import java.security.*;
import java.util.Arrays;
import java.util.PropertyPermission;

/** The stack walks of the security manager: protection domains, privileged frames and inherited contexts. */
@SuppressWarnings("removal")
public class AccessControl {
    static class Manager extends SecurityManager {
        Class<?>[] classes() { return getClassContext(); }
    }

    static final Permission PERMISSION = new PropertyPermission("thaw.test", "read");
    static final AccessControlContext NOTHING_ALLOWED =
        new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});

    static boolean allowed() {
        try {
            AccessController.checkPermission(PERMISSION);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    static boolean allowedInNewThread() {
        boolean[] answer = new boolean[1];
        Thread thread = new Thread(() -> answer[0] = allowed());
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return answer[0];
    }

    static <T> T restricted(PrivilegedAction<T> action) { return AccessController.doPrivileged(action, NOTHING_ALLOWED); }

    public static String classContext() { return Arrays.toString(new Manager().classes()); }

    public static void main(String[] args) throws Exception {
        System.out.println(AccessControl.class.getMethod("classContext").invoke(null));
        System.out.println("default policy: " + allowed());
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        System.setSecurityManager(new Manager());
        System.out.println("all granted: " + allowed() + " " + allowedInNewThread());
        System.out.println("restricted: " + restricted(AccessControl::allowed) + " " + restricted(AccessControl::allowedInNewThread));
        System.out.println("privileged again: " + restricted(() -> AccessController.doPrivileged((PrivilegedAction<Boolean>) AccessControl::allowed)));
        System.out.println(restricted(() -> {
            try {
                return System.getProperty("user.home");
            } catch (SecurityException e) {
                return e.toString();
            }
        }));
        int denied = 0;
        for (int i = 0; i < 1000; i++) denied += restricted(AccessControl::allowed) ? 0 : 1;
        System.out.println("denied once hot: " + denied);
    }
}
