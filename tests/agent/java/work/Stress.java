package work;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Triggers every probe at once, in threads that come and go, until the JVM ends. */
public final class Stress {
  private Stress() {}

  private static final int MOST_ROUNDS = 1_000_000;
  private static final Object MONITOR = new Object();
  private static final Lock LOCK = new ReentrantLock();
  private static final AtomicIntegerArray ROUNDS = new AtomicIntegerArray(4);
  private static volatile Object sink;

  public static void start() throws Exception {
    repeat(0, () -> Threads.start(Stress::mix).join());
    repeat(
        1, () -> Threads.start(Threads.hasVirtual() ? "virtual" : "platform", Stress::mix).join());
    repeat(2, Stress::mix);
    repeat(3, Stress::loadAndUnload);
  }

  /** Waits until every kind of work has gone on for that many more rounds. */
  public static void await(int rounds) throws InterruptedException {
    int[] before = {ROUNDS.get(0), ROUNDS.get(1), ROUNDS.get(2), ROUNDS.get(3)};
    for (int i = 0; i < before.length; i++) {
      while (ROUNDS.get(i) < before[i] + rounds) {
        Thread.sleep(1);
      }
    }
  }

  public static void exit(String how) {
    if (how.equals("halt")) {
      Runtime.getRuntime().halt(0);
    }
    System.exit(0);
  }

  private static void repeat(int index, Threads.Task task) throws Exception {
    Threads.start(() -> loop(index, task));
  }

  private static void loop(int index, Threads.Task task) throws Exception {
    while (ROUNDS.incrementAndGet(index) < MOST_ROUNDS) {
      task.run();
    }
  }

  private static void mix() throws InterruptedException {
    for (int i = 0; i < 20; i++) {
      synchronized (MONITOR) {
        sink = new IllegalStateException();
        Natives.churn(sink);
        MONITOR.notifyAll();
        if (i == 0) {
          MONITOR.wait(1);
        }
      }
      LOCK.lock();
      try {
        sink = new byte[20_000];
        Thread.yield();
      } finally {
        LOCK.unlock();
      }
    }
  }

  private static void loadAndUnload() throws Exception {
    Object exception =
        Generated.define("Passing" + ROUNDS.get(3) % 500).getConstructor().newInstance();
    Natives.churn(exception);
    synchronized (exception) {
      exception.wait(1);
    }
    if (ROUNDS.get(3) % 50 == 0) {
      System.gc();
    }
  }
}
