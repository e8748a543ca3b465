import java.io.*;
import java.lang.reflect.*;
import java.util.Map;

/**
 * What a scenario can learn about the VM that runs it, so that it can insist that its situation arose. A scenario prints
 * the same in every cell, and throws when something is wrong.
 */
final class Probe {
    private static final ClassLoader LOADER = Probe.class.getClassLoader();
    static final String[] OPTIONS =
            (String[]) call(method(named("jdk.internal.misc.VM"), "getRuntimeArguments"), null);
    static final boolean RESTORED = option("-Xsnapshot:restore=") != null;
    static final boolean COLLECTS = option("-Xgcpolicy:nogc") == null;

    private static final Method FIND_LOADED = method(ClassLoader.class, "findLoadedClass0", String.class);
    private static final byte[] LOG_BUFFER = new byte[8192];
    private static InputStream log;
    // No constants, which would be made at their first use.
    private static final String MOVED = new String(" moved "), MARKING_STARTS = new String(" initial-mark ");
    private static final String[] MARKING_ENDS = {" remark ", " full ", " last-resort "};
    private static final byte[] LINE = new byte[256];
    private static int lineLength, logLines, movingPauses, markings;
    private static boolean isMarking;
    static Object garbage;

    static void require(boolean condition, String promise) {
        if (!condition) throw new AssertionError("not true: " + promise);
    }

    /** The rest of the VM option that starts so, or null. */
    static String option(String start) {
        for (String option : OPTIONS)
            if (option.startsWith(start)) return option.substring(start.length());
        return null;
    }

    private static boolean lineHas(String word) {
        for (int start = 0, matched; start + word.length() <= lineLength; start++) {
            for (matched = 0; matched < word.length() && LINE[start + matched] == word.charAt(matched);) matched++;
            if (matched == word.length()) return true;
        }
        return false;
    }

    private static void endLine() {
        logLines++;
        if (lineHas(MOVED)) movingPauses++;
        if (lineHas(MARKING_STARTS)) markings++;
        isMarking |= lineHas(MARKING_STARTS);
        for (String end : MARKING_ENDS) isMarking &= !lineHas(end);
        lineLength = 0;
    }

    /** Only the first call allocates, so the questions below cause no collection. */
    private static void readLog() throws IOException {
        if (log == null) log = new FileInputStream(option("-Xgc:log="));
        for (int length; (length = log.read(LOG_BUFFER)) > 0;)
            for (int i = 0; i < length; i++)
                if (LOG_BUFFER[i] == '\n') endLine();
                else LINE[lineLength++] = LOG_BUFFER[i];
    }

    /** How many pauses there have been. */
    static synchronized int collections() throws IOException {
        readLog();
        return logLines;
    }

    /** How many of them have moved objects. */
    static synchronized int evacuations() throws IOException {
        readLog();
        return movingPauses;
    }

    /** The number of the concurrent marking that is under way, from 1; or 0. */
    static synchronized int marking() throws IOException {
        readLog();
        return isMarking ? markings : 0;
    }

    /** Allocates until the marking that is under way, if any, is over. */
    static void finishMarking() throws IOException {
        for (int marking = marking(); marking != 0 && marking() == marking;) garbage = new byte[16 << 10];
    }

    /** False for a class that is still frozen. Allocates nothing when it is given an array. */
    static boolean isLoaded(Object... name) { return call(FIND_LOADED, LOADER, name) != null; }

    /** A class that is there though its loader was never asked for it can only have thawed. */
    static void requireThawed(String name) {
        if (!RESTORED) return;
        require(isLoaded(name) && !loaderMap("parallelLockMap").containsKey(name), name.concat(" thawed"));
    }

    /** A field of the application loader, which plain reflection hides. */
    @SuppressWarnings("unchecked")
    static Map<String, Object> loaderMap(String field) {
        Class<?> type = named("jdk.internal.misc.Unsafe");
        Object unsafe = call(method(type, "getUnsafe"), null);
        Object offset = call(method(type, "objectFieldOffset", Class.class, String.class), unsafe, ClassLoader.class, field);
        return (Map<String, Object>) call(method(type, "getReference", Object.class, long.class), unsafe, LOADER, offset);
    }

    static Class<?> named(String name) {
        try {
            return Class.forName(name, false, LOADER);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    static Method method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }

    static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Starts a thread whose failure is the program's. */
    static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, problem) -> {
            problem.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        thread.start();
        return thread;
    }
}
