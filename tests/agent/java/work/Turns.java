package work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads take short turns with one lock. Each turn in holdLong lasts three times as long as one in
 * holdShort, and prepare runs without the lock.
 */
public final class Turns {
  private Turns() {}

  static final class Table {}

  private static final Object MONITOR = new Table();
  private static final Lock LOCK = new ReentrantLock();
  private static final List<Thread> THREADS = new ArrayList<>();
  private static final AtomicLong BLOCKED_NANOS = new AtomicLong();
  private static final AtomicLong LONG_NANOS = new AtomicLong();
  private static final AtomicLong SHORT_NANOS = new AtomicLong();
  private static volatile boolean isOver;

  /** The kind is "monitor" or "lock". They go on for at most two minutes. */
  public static void begin(String kind, String threadKind, int micros) throws Exception {
    boolean isMonitor = kind.equals("monitor");
    long deadline = System.nanoTime() + 120_000_000_000L;
    isOver = false;
    for (int i = 0; i < 6; i++) {
      THREADS.add(Threads.start(threadKind, () -> work(isMonitor, micros * 1000L, deadline)));
    }
  }

  /** Prints what the threads' own clocks have measured so far. */
  public static void print() {
    Threads.print("blocked_seconds", BLOCKED_NANOS.get() / 1e9);
    Threads.print("long_share", LONG_NANOS.get() / (double) (LONG_NANOS.get() + SHORT_NANOS.get()));
  }

  public static void end() throws Exception {
    isOver = true;
    for (Thread thread : THREADS) {
      thread.join();
    }
    THREADS.clear();
  }

  private static void work(boolean isMonitor, long nanos, long deadline) {
    while (!isOver && System.nanoTime() < deadline) {
      prepare(nanos / 4);
      holdLong(isMonitor, 3 * nanos);
      prepare(nanos / 4);
      holdShort(isMonitor, nanos);
    }
  }

  private static void prepare(long nanos) {
    spin(nanos);
  }

  private static void holdLong(boolean isMonitor, long nanos) {
    long start = System.nanoTime();
    if (isMonitor) {
      synchronized (MONITOR) {
        hold(start, nanos, LONG_NANOS);
      }
      return;
    }
    LOCK.lock();
    try {
      hold(start, nanos, LONG_NANOS);
    } finally {
      LOCK.unlock();
    }
  }

  private static void holdShort(boolean isMonitor, long nanos) {
    long start = System.nanoTime();
    if (isMonitor) {
      synchronized (MONITOR) {
        hold(start, nanos, SHORT_NANOS);
      }
      return;
    }
    LOCK.lock();
    try {
      hold(start, nanos, SHORT_NANOS);
    } finally {
      LOCK.unlock();
    }
  }

  private static void hold(long askedAt, long nanos, AtomicLong heldNanos) {
    long start = System.nanoTime();
    BLOCKED_NANOS.addAndGet(start - askedAt);
    spin(nanos);
    heldNanos.addAndGet(System.nanoTime() - start);
  }

  private static void spin(long nanos) {
    long end = System.nanoTime() + nanos;
    while (System.nanoTime() < end) {
      // Burns the time.
    }
  }
}
