import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends compressed records through the broker at the given address, and says "ready" when the first
 * has come back. The topic has one partition, so all consumers but one are idle.
 */
public final class Traffic {
  private static final int CONSUMERS = 5;
  private static final AtomicBoolean HAS_RECEIVED = new AtomicBoolean();

  public static void main(String[] arguments) throws InterruptedException {
    for (int i = 0; i < CONSUMERS; i++) {
      new Thread(() -> consume(arguments[0]), "consumer-" + i).start();
    }
    Map<String, Object> settings =
        Map.of("bootstrap.servers", arguments[0], "compression.type", "gzip");
    var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    for (long order = 0;; order++) {
      producer.send(new ProducerRecord<>("orders", ("order " + order + " ").repeat(50)));
      Thread.sleep(20);
    }
  }

  private static void consume(String broker) {
    Map<String, Object> settings = Map.of("bootstrap.servers", broker, "group.id", "billing");
    var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    consumer.subscribe(List.of("orders"));
    while (true) {
      if (!consumer.poll(Duration.ofSeconds(10)).isEmpty() && !HAS_RECEIVED.getAndSet(true)) {
        System.out.println("ready");
      }
    }
  }
}
