import java.net.URLClassLoader;

/** A library serves only the classes of the loader that loaded it. */
public class OtherLoader {
    public static class User implements Runnable {
        static native Class<?> find();
        static native Class<?> define(ClassLoader loader, byte[] bytes);

        @Override public void run() {
            System.loadLibrary("OtherLoader");
            System.out.println("FindClass used my loader: " + (find() == User.class));
            try (var in = User.class.getResourceAsStream("OtherLoader.class")) {
                ClassLoader fresh = new ClassLoader(null) {};
                Class<?> defined = define(fresh, in.readAllBytes());
                System.out.println("defined " + defined.getName() + " " + (defined.getClassLoader() == fresh));
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader other = NewLoader.run("OtherLoader$User");
        try {
            User.find();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
            System.out.println("explained: " + isExplained(e));
        }
        try {
            new User().run();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().replaceAll("/.*/", ""));
        }
        java.lang.ref.Reference.reachabilityFence(other);
    }

    /** HotSpot adds no explanation, so none is asked of it. */
    static boolean isExplained(UnsatisfiedLinkError e) {
        if (!System.getProperty("java.vm.name").contains("Thaw")) return true;
        return e.getSuppressed()[0].getMessage().matches(
            "neither Java_OtherLoader_00024User_find nor .*AppClassLoader.*libOtherLoader.so has it.*URLClassLoader.*");
    }
}
