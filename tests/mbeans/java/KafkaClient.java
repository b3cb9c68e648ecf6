import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Uses a Kafka broker. The clients are in the broker's JVM, so their beans are there too. */
public final class KafkaClient {
  private static Map<String, Object> settings;
  private static Admin admin;
  private static KafkaProducer<String, String> producer;

  private KafkaClient() {}

  public static void connect(String[] words) {
    settings = Map.of("bootstrap.servers", words[0], "group.id", "readers");
    admin = Admin.create(settings);
    producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  /** Takes a name and a number of partitions, and returns once each partition has a record. */
  public static void createTopic(String[] words) throws Exception {
    int partitions = Integer.parseInt(words[1]);
    admin.createTopics(List.of(new NewTopic(words[0], partitions, (short) 1))).all().get();
    for (int i = 0; i < partitions; i++) {
      producer.send(new ProducerRecord<>(words[0], i, null, "first")).get();
    }
  }

  public static void deleteTopics(String[] topics) throws Exception {
    admin.deleteTopics(List.of(topics)).all().get();
  }

  /** Sends up to 1,000 records a second to the topics, and consumes them, until the JVM ends. */
  public static void main(String[] topics) throws InterruptedException {
    new Thread(() -> consume(topics)).start();
    for (int i = 0;; i++) {
      producer.send(new ProducerRecord<>(topics[i % topics.length], "key " + i, "x".repeat(200)));
      Thread.sleep(1);
    }
  }

  private static void consume(String[] topics) {
    var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    consumer.subscribe(List.of(topics));
    while (true) consumer.poll(Duration.ofSeconds(1));
  }
}
