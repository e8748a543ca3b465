import com.fasterxml.jackson.databind.*;
import java.io.IOException;
import java.util.*;

/** Writes generated orders as JSON, and reads them back both as objects and as trees. */
public class JacksonJson {
    static final int ROUNDS = 10 * Integer.getInteger("length", 1), ORDERS = 8000;

    public enum State { OPEN, PAID, SHIPPED }

    public record Line(String article, int count, double price) {}

    public static class Order {
        public long id;
        public String customer;
        public State state;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> notes = new TreeMap<>();
    }

    static Order order(Random random) {
        Order order = new Order();
        order.id = random.nextLong(1L << 50);
        order.customer = "M\u00fcller \"" + random.nextInt(5000) + "\"";
        order.state = State.values()[random.nextInt(3)];
        for (int i = random.nextInt(12); i >= 0; i--) order.lines.add(new Line("article-" + random.nextInt(900), 1 + random.nextInt(9), random.nextInt(40000) / 4.0));
        for (int i = random.nextInt(4); i > 0; i--) order.notes.put("note" + random.nextInt(20), Long.toString(random.nextLong(), 36));
        return order;
    }

    public static void main(String[] args) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        Random random = new Random(19);
        for (int round = 0; round < ROUNDS; round++) {
            long checksum = 0;
            for (int i = 0; i < ORDERS; i++) {
                byte[] json = mapper.writeValueAsBytes(order(random));
                Order read = mapper.readValue(json, Order.class);
                checksum = checksum * 31 + json.length + read.id + read.state.ordinal() + read.customer.hashCode() + read.notes.hashCode();
                for (JsonNode line : mapper.readTree(json).get("lines")) checksum += line.get("count").asInt() * line.get("price").asLong();
            }
            System.out.println("round " + round + ": " + checksum);
        }
    }
}
