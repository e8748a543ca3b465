import java.sql.*;
import java.util.Random;

/** Fills, updates and queries indexed tables of an in-memory SQL database, in transactions. */
public class H2Orders {
    static final int ROUNDS = 4 * Integer.getInteger("length", 1), CUSTOMERS = 1000, ORDERS = 12000;

    public static void main(String[] args) throws SQLException {
        Random random = new Random(11);
        for (int round = 0; round < ROUNDS; round++) {
            try (Connection database = DriverManager.getConnection("jdbc:h2:mem:"); Statement statement = database.createStatement()) {
                statement.execute("create table customer(id int primary key, name varchar(20), region int)");
                statement.execute("create table purchase(id int primary key, customer int references customer, amount decimal(9, 2), note varchar(30))");
                database.setAutoCommit(false);
                PreparedStatement customer = database.prepareStatement("insert into customer values (?, 'name' || ?, ?)");
                for (int id = 0; id < CUSTOMERS; id++) execute(customer, id, random.nextInt(5000), random.nextInt(12));
                PreparedStatement purchase = database.prepareStatement("insert into purchase values (?, ?, ? * 0.01, 'item ' || ?)");
                PreparedStatement discount = database.prepareStatement("update purchase set amount = amount * 0.9 where id = ?");
                for (int id = 0; id < ORDERS; id++) {
                    execute(purchase, id, random.nextInt(CUSTOMERS), random.nextInt(100000), random.nextInt(300));
                    if (id % 4 == 0) execute(discount, random.nextInt(id + 1));
                    if (id % 100 == 0) database.commit();
                }
                long checksum = 0;
                for (int digit = 0; digit < 5; digit++) {
                    ResultSet rows = statement.executeQuery("select region, count(distinct note), sum(amount), max(name) from purchase p join customer c"
                            + " on c.id = p.customer where note not like '%" + digit + "' group by region order by 3 desc, 1");
                    while (rows.next())
                        for (int column = 1; column <= 4; column++) checksum = checksum * 31 + rows.getString(column).hashCode();
                }
                System.out.println("round " + round + ": " + checksum);
            }
        }
    }

    static void execute(PreparedStatement statement, int... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setInt(i + 1, values[i]);
        statement.executeUpdate();
    }
}
