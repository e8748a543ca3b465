import java.io.*;
import java.util.*;

/** Serialization: default stream identifiers, generated constructors, records, lambdas and exceptions. */
public class Serialization {
    static class Unserializable {
        String origin = "constructed";
    }

    static class Account extends Unserializable implements Serializable {
        static final List<String> LOG = new ArrayList<>();
        final long balance;
        transient int cache = 5;
        Account self = this;

        Account(long balance) {
            this.balance = balance;
            origin = "changed";
        }
    }

    static class Child extends Account {
        Child() { super(1); }
    }

    record Entry(String key, int[] values, Thread.State state) implements Serializable {}

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> c : new Class<?>[] {Account.class, Child.class, int[].class, String[][].class})
            System.out.println(c + " " + ObjectStreamClass.lookup(c).getSerialVersionUID());
        Account account = copy(new Account(1L << 40));
        System.out.println(account.balance + " " + account.cache + " " + account.origin + " " + (account.self == account));
        Entry entry = copy(new Entry("key", new int[] {1, 2}, Thread.State.BLOCKED));
        System.out.println(entry.key() + " " + Arrays.toString(entry.values()) + " " + entry.state());
        System.out.println(copy(new TreeMap<>(Map.of("a", 1.5, "b", List.of('c')))));
        String captured = "captured";
        copy((Runnable & Serializable) () -> System.out.println(captured)).run();
        copy(new IOException("copied")).printStackTrace(System.out);
    }
}
