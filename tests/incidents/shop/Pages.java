package shop;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * The shop's pages, and the jobs that can hold them up. A large cache, steady exceptions and steady
 * waits for futures are all healthy, and must not be blamed.
 */
@RestController
class Pages {
  private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
  private static final int CONNECTIONS = 10; // This is HikariCP's default.

  private final byte[][] pictures = new byte[5000][16 << 10];
  private final ReentrantLock stockLock = new ReentrantLock();
  private final ScheduledExecutorService supplier = Executors.newSingleThreadScheduledExecutor();
  private final JdbcTemplate database;

  Pages(JdbcTemplate database) {
    this.database = database;
    database.execute("create table orders (item int primary key, amount int)");
  }

  @GetMapping("/prices")
  synchronized Map<String, Integer> prices() {
    return Map.of("price", 3, "pictures", pictures.length);
  }

  synchronized void reloadPrices() throws InterruptedException {
    Shop.hang();
  }

  @GetMapping("/stock")
  int stock() {
    stockLock.lock();
    try {
      return 7;
    } finally {
      stockLock.unlock();
    }
  }

  void recountStock() throws InterruptedException {
    stockLock.lock();
    try {
      Shop.hang();
    } finally {
      stockLock.unlock();
    }
  }

  @GetMapping("/order")
  List<Map<String, Object>> order() {
    long item = Thread.currentThread().getId();
    database.update("merge into orders values (?, 1)", item);
    LOG.info("Ordered item {}", item);
    return database.queryForList("select * from orders");
  }

  void exportOrders() throws InterruptedException, SQLException {
    List<Connection> taken = new ArrayList<>();
    try {
      while (taken.size() < CONNECTIONS) {
        taken.add(database.getDataSource().getConnection());
      }
      Shop.hang();
    } finally {
      for (Connection connection : taken) {
        connection.close();
      }
    }
  }

  @GetMapping("/quote")
  int quote() {
    CompletableFuture<Integer> answer = new CompletableFuture<>();
    supplier.schedule(() -> answer.complete(5), 1, TimeUnit.SECONDS);
    return answer.join();
  }

  @GetMapping("/search")
  int search() {
    int sum = 0;
    for (String word : List.of("12", "large", "red", "apples")) {
      try {
        sum += Integer.parseInt(word);
      } catch (NumberFormatException e) {
        sum += word.length();
      }
    }
    return sum;
  }
}
