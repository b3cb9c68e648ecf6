package shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** A healthy Spring Boot service, with a switch for each incident. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class Shop {
  /** Goes on until its thread is interrupted. */
  interface Incident {
    void run() throws Exception;
  }

  private final Map<String, Incident> incidents;
  private final Map<String, Thread> planted = new ConcurrentHashMap<>();

  Shop(Pages pages) {
    incidents = Map.ofEntries(Map.entry("stuck_monitor", pages::reloadPrices),
        Map.entry("stuck_lock", pages::recountStock),
        Map.entry("exhausted_pool", pages::exportOrders),
        Map.entry("pinned_carriers", Faults::refreshRates),
        Map.entry("deadlock", Faults::settleAccounts),
        Map.entry("exception_storm", Faults::retryCoupon),
        Map.entry("spinning_thread", Faults::roundPrice),
        Map.entry("heap_leak", Leaks::keepAuditTrail),
        Map.entry("direct_memory_leak", Leaks::bufferUploads),
        Map.entry("thread_leak", Leaks::sendMail),
        Map.entry("class_loader_leak", Leaks::loadPlugins),
        Map.entry("out_of_memory", Leaks::buildReport));
  }

  public static void main(String[] arguments) throws InterruptedException {
    Shop shop = SpringApplication.run(Shop.class, arguments).getBean(Shop.class);
    System.out.println("ready");
    // The tests' clock runs fast, so collections of the old generation must keep up with it.
    for (int round = 0;; round++) {
      if (round % 5 == 0 || !shop.planted.isEmpty()) {
        System.gc();
      }
      Thread.sleep(2000);
    }
  }

  @PostMapping("/plant/{name}")
  void plant(@PathVariable String name) {
    planted.put(name, start(name, incidents.get(name)));
  }

  @PostMapping("/mend/{name}")
  void mend(@PathVariable String name) {
    planted.remove(name).interrupt();
  }

  static Thread start(String name, Incident incident) {
    Thread thread = new Thread(untilMended(incident), name);
    thread.start();
    return thread;
  }

  static Runnable untilMended(Incident incident) {
    return () -> {
      try {
        incident.run();
      } catch (InterruptedException e) {
        // The incident has been mended.
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    };
  }

  /** Stands for a call that never answers. */
  static void hang() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }
}
