import java.io.IOException;
import java.io.StringReader;
import java.net.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.common.utils.Time;

/** Starts a broker, makes a topic, writes to it and reads it back. Arguments: topic, file of keys and values. */
public class Broker {
    public static void main(String[] args) {
        int status = 1;
        try {
            Map<String, Object> client = Map.of("bootstrap.servers", "127.0.0.1:" + start(), "retry.backoff.ms", 5,
                                                "reconnect.backoff.ms", 5, "enable.metrics.push", false);
            List<String> lines = Files.readAllLines(Path.of(args[1]));
            write(client, args[0], lines);
            read(client, args[0], lines.size());
            status = 0;
        } catch (Throwable e) {
            e.printStackTrace();
        }
        // An orderly shutdown sleeps for most of its time.
        System.exit(status);
    }

    /** Returns the broker's port. */
    private static int start() throws IOException {
        Path data = Files.createDirectories(Path.of("out/data"));
        try (var files = Files.newDirectoryStream(Path.of("formatted"), Files::isRegularFile)) {
            for (Path file : files) Files.copy(file, data.resolve(file.getFileName()));
        }
        String settings = Files.readString(Path.of("server.properties"));
        int port;
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        try (var broker = new ServerSocket(0, 1, loopback); var controller = new ServerSocket(0, 1, loopback)) {
            port = broker.getLocalPort();
            settings = settings.replace(":9092", ":" + port).replace(":9093", ":" + controller.getLocalPort());
        }
        var properties = new Properties();
        properties.load(new StringReader(settings));
        new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM).startup();
        return port;
    }

    private static void write(Map<String, Object> client, String topic, List<String> lines) throws Exception {
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            for (String line : lines) {
                String[] words = line.split(" ", 2);
                producer.send(new ProducerRecord<>(topic, words[0], words[1])).get();
            }
        }
    }

    private static void read(Map<String, Object> client, String topic, int count) {
        var consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer());
        var partitions = List.of(new TopicPartition(topic, 0));
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        while (count > 0) {
            ConsumerRecords<String, String> records = consumer.poll(Duration.ofSeconds(60));
            if (records.isEmpty()) throw new IllegalStateException(count + " messages did not come back");
            for (var record : records) System.out.println("read " + record.offset() + " " + record.key() + " " + record.value());
            count -= records.count();
        }
    }
}
