import java.util.Arrays;

/** Each kind of class is in the right module, and the boot loader knows only the packages that are in use. */
public class BootModules {
    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> {};
        Class<?>[] classes = {Object.class, int.class, void.class, byte[].class, long[][][].class, String[].class,
            java.util.logging.Level.class, java.sql.Date[].class, Class.forName("com.sun.source.tree.Tree"),
            BootModules.class, BootModules[].class, lambda.getClass()};
        for (Class<?> cls : classes) {
            Module module = cls.getModule();
            System.out.println(module.getName() + " " + (module.getClassLoader() == cls.getClassLoader()));
        }
        System.out.println(isKnown("java.lang") + " " + isKnown("javax.naming.ldap"));
        Class.forName("javax.naming.ldap.Control");
        System.out.println(isKnown("javax.naming.ldap"));
        try {
            Class.forName("java.sql.Date", false, null);
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }

    @SuppressWarnings("deprecation")
    static boolean isKnown(String name) {
        boolean listed = Arrays.stream(Package.getPackages()).anyMatch(p -> p.getName().equals(name));
        if (listed != (Package.getPackage(name) != null)) throw new AssertionError(name);
        return listed;
    }
}
