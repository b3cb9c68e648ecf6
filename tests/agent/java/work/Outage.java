package work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import library.Journal;

/** One thread holds a library's lock until it is told to let go, and others queue behind it. */
public final class Outage {
  private Outage() {}

  private static final Journal JOURNAL = new Journal();
  private static final List<Thread> THREADS = new ArrayList<>();
  private static final AtomicLong BLOCKED_NANOS = new AtomicLong();
  private static CountDownLatch released;

  /** Returns when all the waiters are blocked. Journal lists the kinds of lock. */
  public static void begin(String kind, String holderKind, String waiterKind, int waiters)
      throws Exception {
    released = new CountDownLatch(1);
    CountDownLatch held = new CountDownLatch(1);
    THREADS.add(Threads.start(holderKind, () -> maintain(kind, held)));
    held.await();
    boolean isMonitor = !kind.equals("lock") && !kind.equals("read");
    List<Thread> started = new ArrayList<>();
    for (int i = 0; i < waiters; i++) {
      started.add(Threads.start(waiterKind, () -> order(kind)));
    }
    for (Thread thread : started) {
      Threads.awaitState(thread, isMonitor ? Thread.State.BLOCKED : Thread.State.WAITING);
    }
    THREADS.addAll(started);
  }

  /** Prints for how long the waiters were blocked in all, by their own clocks. */
  public static void end() throws Exception {
    released.countDown();
    for (Thread thread : THREADS) {
      thread.join();
    }
    THREADS.clear();
    Threads.print("blocked_seconds", BLOCKED_NANOS.getAndSet(0) / 1e9);
  }

  private static void maintain(String kind, CountDownLatch held) throws Exception {
    JOURNAL.rotate(kind, () -> hang(held));
  }

  private static Object hang(CountDownLatch held) throws InterruptedException {
    held.countDown();
    released.await();
    return null;
  }

  private static void order(String kind) {
    long start = System.nanoTime();
    JOURNAL.write(kind);
    BLOCKED_NANOS.addAndGet(System.nanoTime() - start);
  }
}
