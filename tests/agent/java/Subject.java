import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;

/**
 * A JVM for the tests to observe. It prints "ready", then obeys one command per line and answers
 * each with "done". It exits when its input ends.
 */
public final class Subject {
  private static final Object LOCK = new Object();
  private static Object[] kept = new Object[1];
  private static volatile Object sink;

  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    System.out.print("ready\n");
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ");
      switch (words[0]) {
        case "allocate":
          allocate(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
          break;
        case "collect":
          System.gc();
          break;
        case "contend":
          contend();
          break;
        case "load":
          System.load(line.substring("load ".length()));
          break;
        case "beans":
          System.out.print(beans());
          break;
        default:
          run(words);
      }
      System.out.print("done\n"); // in one write, which no log of the JVM can split
    }
  }

  /** "Class.method 3 text" calls that static method of a class in the package work. */
  private static void run(String[] words) throws Exception {
    String[] name = words[0].split("\\.");
    for (Method method : Class.forName("work." + name[0]).getMethods()) {
      if (method.getName().equals(name[1])) {
        Object[] values = new Object[words.length - 1];
        for (int i = 0; i < values.length; i++) {
          boolean isNumber = method.getParameterTypes()[i] == int.class;
          values[i] = isNumber ? Integer.valueOf(words[i + 1]) : words[i + 1];
        }
        method.invoke(null, values);
        return;
      }
    }
    throw new IllegalArgumentException(words[0]);
  }

  /** Allocates in objects of 1 KiB and keeps one in every {@code keepOneIn} until the next call. */
  private static void allocate(int mebibytes, int keepOneIn) {
    int count = mebibytes * 1024;
    kept = new Object[count / keepOneIn + 1];
    for (int i = 0; i < count; i++) {
      byte[] object = new byte[1008];
      sink = object;
      if (i % keepOneIn == 0) {
        kept[i / keepOneIn] = object;
      }
    }
  }

  /** Has a thread block on a monitor, wait on it and be notified. */
  private static void contend() throws InterruptedException {
    Thread waiter = new Thread(Subject::awaitNotification);
    synchronized (LOCK) {
      waiter.start();
      awaitState(waiter, Thread.State.BLOCKED);
    }
    awaitState(waiter, Thread.State.WAITING);
    synchronized (LOCK) {
      LOCK.notify();
    }
    waiter.join();
  }

  private static void awaitNotification() {
    synchronized (LOCK) {
      try {
        LOCK.wait();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  private static void awaitState(Thread thread, Thread.State state) {
    while (thread.getState() != state) {
      Thread.yield();
    }
  }

  /** What the management beans say, under the names that Prometheus' Java client gives them. */
  private static StringBuilder beans() {
    StringBuilder out = new StringBuilder();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    put(out, "jvm_threads_current", threads.getThreadCount());
    put(out, "jvm_threads_daemon", threads.getDaemonThreadCount());
    put(out, "jvm_threads_peak", threads.getPeakThreadCount());
    put(out, "jvm_threads_started_total", threads.getTotalStartedThreadCount());
    put(out, "jvm_classes_currently_loaded",
        ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
    put(out, "jvm_classes_loaded_total",
        ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());
    put(out, "jvm_classes_unloaded_total",
        ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    put(out, "jvm_compilation_time_seconds_total",
        ManagementFactory.getCompilationMXBean().getTotalCompilationTime() / 1e3);
    for (GarbageCollectorMXBean gc : ManagementFactory.getGarbageCollectorMXBeans()) {
      String labels = label("gc", gc.getName());
      put(out, "jvm_gc_collection_seconds_count".concat(labels), gc.getCollectionCount());
      put(out, "jvm_gc_collection_seconds_sum".concat(labels), gc.getCollectionTime() / 1e3);
    }
    put(out, "jvm_memory", label("area", "heap"),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      put(out, "jvm_memory_pool", label("pool", pool.getName()), pool.getUsage());
    }
    return out;
  }

  private static String label(String name, String value) {
    return "{".concat(name).concat("=\"").concat(value).concat("\"}");
  }

  private static void put(StringBuilder out, String prefix, String labels, MemoryUsage usage) {
    put(out, prefix.concat("_used_bytes").concat(labels), usage.getUsed());
    put(out, prefix.concat("_committed_bytes").concat(labels), usage.getCommitted());
    put(out, prefix.concat("_max_bytes").concat(labels), usage.getMax());
  }

  private static void put(StringBuilder out, String series, double value) {
    out.append(series).append(' ').append(value).append('\n');
  }
}
