import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import java.io.File;
import java.net.InetAddress;
import java.util.concurrent.Executors;

/** Serves jmx_exporter's collector on loopback. It takes a port and a rule file. */
public final class Collector {
  private Collector() {}

  public static void main(String[] words) throws Exception {
    new JmxCollector(new File(words[1]), JmxCollector.Mode.AGENT).register();
    HTTPServer.builder()
        .inetAddress(InetAddress.getLoopbackAddress())
        .port(Integer.parseInt(words[0]))
        .executorService(Executors.newSingleThreadExecutor(task -> new Thread(task, "collector")))
        .buildAndStart();
  }
}
