package work;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.logging.LogManager;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;
import javax.management.ObjectName;

/** An application with MBeans. A stock is named "domain/type/name". */
public final class Managed {
  private static final Map<String, Stock> STOCKS = new HashMap<>();
  private static final CountDownLatch GATE = new CountDownLatch(1);
  private static final Map<String, Object> SETTINGS = new ConcurrentSkipListMap<>();
  private static volatile boolean hasUsedBuilder;

  private Managed() {}

  public interface StockMBean {
    long getCount() throws InterruptedException;
    int getSize();
    int getUnwanted();
    String getState();
    String getPassword();
  }

  public static final class Stock implements StockMBean {
    volatile long count;
    volatile String fault = "none";
    volatile String state = "open";
    volatile int unwantedReads;

    public long getCount() throws InterruptedException {
      switch (fault) {
        case "throw":
          throw new IllegalStateException();
        case "error":
          throw new StackOverflowError();
        case "block":
          GATE.await();
          break;
        case "slow":
          Thread.sleep(300);
          break;
        case "crawl":
          Thread.sleep(1500);
          break;
        case "burn":
          long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 4_000_000;
          while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
          }
          break;
        case "loader":
          return Thread.currentThread().getContextClassLoader() == Stock.class.getClassLoader() ? 1
                                                                                                : 0;
        default:
      }
      return count;
    }

    public int getSize() {
      return 7;
    }

    public int getUnwanted() {
      return ++unwantedReads;
    }

    public String getState() {
      return state;
    }

    public String getPassword() {
      return "opensesame";
    }
  }

  public static void put(String stock, int count) throws JMException {
    boolean isNew = STOCKS.putIfAbsent(stock, new Stock()) == null;
    STOCKS.get(stock).count = count;
    if (isNew)
      server().registerMBean(STOCKS.get(stock), nameOf(stock));
  }

  public static void remove(String stock) throws JMException {
    server().unregisterMBean(nameOf(stock));
    STOCKS.remove(stock);
  }

  /** The stocks' names are the prefix and a number. */
  public static void putMany(String prefix, int from, int to) throws JMException {
    for (int i = from; i < to; i++) put(prefix + i, i);
  }

  public static void removeMany(String prefix, int from, int to) throws JMException {
    for (int i = from; i < to; i++) remove(prefix + i);
  }

  public static void fault(String prefix, String fault) {
    STOCKS.forEach((name, stock) -> stock.fault = name.startsWith(prefix) ? fault : stock.fault);
  }

  public static void openGate() {
    GATE.countDown();
  }

  public static void state(String stock, String state) {
    STOCKS.get(stock).state = state;
  }

  public static void printUnwantedReads(String stock) {
    System.out.println(STOCKS.get(stock).unwantedReads);
  }

  /** Prints whether the bean's object can be collected once it is unregistered. */
  public static void forget(String stock) throws JMException {
    WeakReference<Stock> object = new WeakReference<>(STOCKS.get(stock));
    remove(stock);
    for (int i = 0; i < 20 && object.get() != null; i++) System.gc();
    System.out.println(object.get() == null ? "collected" : "kept");
  }

  /** Gives a dynamic bean an attribute, without registering it again. */
  public static void set(String attribute, int value) throws JMException {
    if (SETTINGS.isEmpty())
      server().registerMBean(new Dynamic(), new ObjectName("shop:type=Settings"));
    SETTINGS.put(attribute, value);
  }

  public static final class Dynamic implements DynamicMBean {
    public MBeanInfo getMBeanInfo() {
      List<MBeanAttributeInfo> attributes = new ArrayList<>();
      for (String name : SETTINGS.keySet()) {
        attributes.add(new MBeanAttributeInfo(name, "int", name, true, false, false));
      }
      return new MBeanInfo(
          "Dynamic", "", attributes.toArray(new MBeanAttributeInfo[0]), null, null, null);
    }

    public Object getAttribute(String name) {
      return SETTINGS.get(name);
    }

    public AttributeList getAttributes(String[] names) {
      AttributeList values = new AttributeList();
      for (String name : names) values.add(new Attribute(name, getAttribute(name)));
      return values;
    }

    public void setAttribute(Attribute attribute) {}

    public AttributeList setAttributes(AttributeList attributes) {
      return null;
    }

    public Object invoke(String action, Object[] arguments, String[] signature) {
      return null;
    }
  }

  public interface LedgerMXBean {
    Map<String, Integer> getRows();
  }

  public static void table(int rowCount) throws JMException {
    Map<String, Integer> rows = new HashMap<>();
    for (int i = 0; i < rowCount; i++) rows.put("row" + i, i);
    LedgerMXBean ledger = () -> rows;
    server().registerMBean(ledger, new ObjectName("shop:type=Ledger"));
  }

  /** Chooses a log manager and a server builder, and prints whether they are then used. */
  public static void setUpLate() {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.setProperty("javax.management.builder.initial", OwnBuilder.class.getName());
    server();
    System.out.println(
        (LogManager.getLogManager() instanceof OwnLogManager) + " " + hasUsedBuilder);
  }

  public static final class OwnLogManager extends LogManager {}

  public static final class OwnBuilder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(
        String domain, MBeanServer outer, MBeanServerDelegate delegate) {
      hasUsedBuilder = true;
      return super.newMBeanServer(domain, outer, delegate);
    }
  }

  private static MBeanServer server() {
    return ManagementFactory.getPlatformMBeanServer();
  }

  private static ObjectName nameOf(String stock) throws JMException {
    String[] parts = stock.split("/");
    return new ObjectName(parts[0] + ":type=" + parts[1] + ",name=" + parts[2]);
  }
}
