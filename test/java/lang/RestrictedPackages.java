// releases: 17 21
// javac: -XDignore.symbol.file
// options: -Djava.security.manager

/** A security manager keeps a program out of the packages that package.access lists. */
public class RestrictedPackages {
    public static void main(String[] args) throws Exception {
        System.out.println(Class.forName("java.util.BitSet"));
        for (String name : new String[] {"sun.misc.Unsafe", "[[Lsun.misc.Unsafe;"}) {
            try {
                System.out.println(Class.forName(name));
            } catch (SecurityException e) {
                System.out.println(e);
            }
        }
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(sun.misc.Signal.class);
            } catch (SecurityException e) {
                System.out.println(e);
            }
        }
    }
}
