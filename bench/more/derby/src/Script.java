import java.nio.file.*;
import java.sql.*;
import java.util.StringJoiner;

/** Runs the statements of a file on a new database. Derby compiles each to a class, here under a security manager. */
public class Script {
    public static void main(String[] args) throws Exception {
        try (Connection database = DriverManager.getConnection("jdbc:derby:db;create=true")) {
            for (String sql : Files.readString(Path.of(args[0])).split(";\n")) {
                try (Statement statement = database.createStatement()) {
                    if (statement.execute(sql)) print(statement.getResultSet());
                } catch (SQLException e) {
                    System.out.println("refused with " + e.getSQLState());
                }
            }
        }
    }

    static void print(ResultSet rows) throws SQLException {
        while (rows.next()) {
            StringJoiner row = new StringJoiner(" | ");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) row.add(rows.getString(i));
            System.out.println(row);
        }
    }
}
