import java.nio.file.*;
import java.sql.*;

/** Runs each line of a file in an in-memory database, and prints the rows of queries. */
public class Script {
    public static void main(String[] args) throws Exception {
        try (Connection database = DriverManager.getConnection("jdbc:hsqldb:mem:job;shutdown=true", "SA", "")) {
            Statement statement = database.createStatement();
            for (String line : Files.readAllLines(Path.of(args[0]))) {
                if (!statement.execute(line)) continue;
                for (ResultSet rows = statement.getResultSet(); rows.next(); )
                    System.out.println(rows.getString(1) + " " + rows.getString(2));
            }
        }
    }
}
