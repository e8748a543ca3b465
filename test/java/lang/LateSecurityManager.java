// releases: 17 21
// javac: -XDignore.symbol.file
// options: -Djava.security.manager=allow

/** A manager that the program installs checks packages too, though code was compiled or stored before it came. */
public class LateSecurityManager {
    static class Restricted {
        static Object internal(boolean asks) { return asks ? sun.misc.Signal.class : null; }
        static Object forbidden() { return new java.util.zip.CRC32().getValue(); }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1000; i++) Restricted.internal(false);
        System.setSecurityManager(new SecurityManager() {
            @Override public void checkPackageAccess(String name) {
                if (name.equals("java.util.zip") || name.equals("sun.misc")) throw new SecurityException(name);
            }
        });
        for (int attempt = 0; attempt < 4; attempt++) {
            try {
                System.out.println(attempt % 2 == 0 ? Restricted.internal(true) : Restricted.forbidden());
            } catch (SecurityException e) {
                System.out.println(e);
            }
        }
    }
}
