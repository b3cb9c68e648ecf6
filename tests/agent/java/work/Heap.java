package work;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;

/** Pressure on the collector, and what the heap has been given and holds. */
public final class Heap {
  private Heap() {}

  private static final int ARRAY_BYTES = 256; // with its header

  private static volatile Object garbage;
  private static long churnStartNanos;
  private static long pausedMillisBefore;

  /**
   * Keeps that much alive. A thread allocates without pause, and one array in 50 replaces an old
   * one.
   */
  public static void churn(int mebibytes) throws Exception {
    byte[][] cache = new byte[(mebibytes << 20) / ARRAY_BYTES][];
    for (int i = 0; i < cache.length; i++) {
      cache[i] = newArray();
    }
    churnStartNanos = System.nanoTime();
    pausedMillisBefore = pausedMillis();
    Random random = new Random(1);
    Threads.start(() -> {
      for (long i = 0;; i++) {
        garbage = newArray();
        if (i % 50 == 0) {
          cache[random.nextInt(cache.length)] = newArray();
        }
      }
    });
  }

  public static void pausedShare() {
    long elapsed = System.nanoTime() - churnStartNanos;
    Threads.print("share", (pausedMillis() - pausedMillisBefore) * 1e6 / elapsed);
  }

  /** Prints the bytes allocated by all live threads except the caller. */
  public static void allocatedByOthers() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = 0;
    for (long id : threads.getAllThreadIds()) {
      if (id != Thread.currentThread().getId()) {
        bytes += Math.max(0, threads.getThreadAllocatedBytes(id));
      }
    }
    Threads.print("bytes", bytes);
  }

  public static void live() {
    System.gc();
    Threads.print("bytes", Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }

  private static byte[] newArray() {
    return new byte[ARRAY_BYTES - 16];
  }

  private static long pausedMillis() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      millis += collector.getCollectionTime();
    }
    return millis;
  }
}
