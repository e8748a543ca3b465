import com.sun.jna.*;
import java.sql.*;
import java.util.Arrays;

/** Two libraries that call C and are called back from it: SQLite through JNI, and the C library through JNA. */
public class Words {
    public interface Libc extends Library {
        interface Order extends Callback { int invoke(Pointer a, Pointer b); }
        interface Start extends Callback { Pointer invoke(Pointer argument); }

        void qsort(int[] items, long count, long size, Order order);
        int snprintf(byte[] buffer, long size, String format, Object... values);
        int pthread_create(long[] thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, Pointer result);
        int chdir(String path) throws LastErrorException;
    }

    static native double cbrt(double x);

    static void useSqlite(String[] words) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:out/words.db")) {
            org.sqlite.Function.create(database, "mirror", new org.sqlite.Function() {
                @Override protected void xFunc() throws SQLException {
                    result(new StringBuilder(value_text(0)).reverse().toString());
                }
            });
            Statement statement = database.createStatement();
            statement.execute("create table words (word text unique, bytes blob)");
            PreparedStatement insert = database.prepareStatement("insert into words values (?, ?)");
            for (String word : words) {
                insert.setString(1, word);
                insert.setBytes(2, word.getBytes());
                insert.execute();
            }
            for (ResultSet rows = statement.executeQuery("select mirror(word), bytes from words order by 1"); rows.next(); )
                System.out.println(rows.getString(1) + " " + Arrays.toString(rows.getBytes(2)));
            insert.execute();
        } catch (org.sqlite.SQLiteException e) {
            System.out.println(e.getResultCode().name());
        }
    }

    static void useLibc(String[] words) {
        Libc libc = Native.load("c", Libc.class);
        int[] lengths = Arrays.stream(words).mapToInt(String::length).toArray();
        libc.qsort(lengths, lengths.length, 4, (a, b) -> b.getInt(0) - a.getInt(0));
        Native.register("m");
        byte[] text = new byte[80];
        libc.snprintf(text, text.length, "%s %d %.4f", words[1], lengths[0], cbrt(words.length));
        System.out.println(Arrays.toString(lengths) + " " + Native.toString(text));

        Libc.Start start = argument -> {
            System.out.println("called on a thread that C started");
            return null;
        };
        long[] thread = {0};
        libc.pthread_create(thread, null, start, null);
        libc.pthread_join(thread[0], null);
        java.lang.ref.Reference.reachabilityFence(start);
        try {
            libc.chdir("missing");
        } catch (LastErrorException e) {
            System.out.println("errno " + e.getErrorCode());
        }
    }

    public static void main(String[] words) throws SQLException {
        useSqlite(words);
        useLibc(words);
    }
}
