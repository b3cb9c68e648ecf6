package work;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** A service on Tomcat and HikariCP, whose cache or connection pool can be made to hang. */
public final class Shop {
  private Shop() {}

  private static final class Prices {}

  private static final Object PRICES = new Prices();
  private static final HikariDataSource POOL = new HikariDataSource();
  private static final List<Connection> LEAKED = new ArrayList<>();
  private static final CountDownLatch RELOADED = new CountDownLatch(1);
  private static final AtomicLong PRICE_NANOS = new AtomicLong();
  private static final AtomicLong POOL_NANOS = new AtomicLong();

  @SuppressWarnings("serial")
  private static final class Orders extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      try {
        lookUpPrice();
        saveOrder();
      } catch (SQLException error) {
        throw new IOException(error);
      }
    }
  }

  /** Prints its port. */
  public static void start(String folder) throws Exception {
    POOL.setJdbcUrl("jdbc:h2:mem:shop");
    POOL.setMaximumPoolSize(4);
    POOL.setConnectionTimeout(120_000);
    WebServer.serve(folder, new Orders());
  }

  /** Holds the cache's monitor until the service is mended. */
  public static void reload() throws Exception {
    CountDownLatch held = new CountDownLatch(1);
    Threads.start(() -> reloadPrices(held));
    held.await();
  }

  /** Takes all the connections until the service is mended. */
  public static void leak() throws SQLException {
    while (LEAKED.size() < POOL.getMaximumPoolSize()) {
      LEAKED.add(POOL.getConnection());
    }
  }

  /** Has the pool open all its connections. */
  public static void warmUp() throws SQLException {
    leak();
    giveBack();
  }

  public static void mend() throws SQLException {
    RELOADED.countDown();
    giveBack();
  }

  private static void giveBack() throws SQLException {
    for (Connection connection : LEAKED) {
      connection.close();
    }
    LEAKED.clear();
  }

  /** Prints for how long the requests since the last call have waited, by their own clocks. */
  public static void print() {
    Threads.print("price_seconds", PRICE_NANOS.getAndSet(0) / 1e9);
    Threads.print("pool_seconds", POOL_NANOS.getAndSet(0) / 1e9);
  }

  private static void reloadPrices(CountDownLatch held) throws InterruptedException {
    synchronized (PRICES) {
      held.countDown();
      RELOADED.await();
    }
  }

  private static void lookUpPrice() {
    long start = System.nanoTime();
    synchronized (PRICES) {
      PRICE_NANOS.addAndGet(System.nanoTime() - start);
    }
  }

  private static void saveOrder() throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = POOL.getConnection()) {
      POOL_NANOS.addAndGet(System.nanoTime() - start);
      try (Statement statement = connection.createStatement()) {
        statement.execute("SELECT 1");
      }
    }
  }
}
