import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;

/** Plans and runs each line of a file as a query over objects in memory. */
public class Queries {
    public static class Person {
        public int id, department, salary;
        public String name;

        Person(int id) {
            this.id = id;
            department = id % 4;
            salary = 2000 + id * 137 % 1500;
            name = "person " + id;
        }
    }

    public static class Department {
        public int id;
        public String name, city;

        Department(int id) {
            this.id = id;
            name = "department " + id;
            city = id % 2 == 0 ? "York" : "Hull";
        }
    }

    public static class Company {
        public final Person[] staff = IntStream.range(0, 100).mapToObj(Person::new).toArray(Person[]::new);
        public final Department[] departments = IntStream.range(0, 4).mapToObj(Department::new).toArray(Department[]::new);
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:calcite:")) {
            connection.unwrap(CalciteConnection.class).getRootSchema().add("company", new ReflectiveSchema(new Company()));
            connection.setSchema("company");
            for (String query : Files.readAllLines(Path.of(args[0]))) {
                try (ResultSet rows = connection.createStatement().executeQuery(query)) {
                    while (rows.next()) {
                        var line = new StringJoiner(", ");
                        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) line.add(rows.getString(i));
                        System.out.println(line);
                    }
                }
            }
        }
    }
}
