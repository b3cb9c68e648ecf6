package work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What only virtual threads do. */
public final class Virtual {
  private Virtual() {}

  private static final List<ExecutorService> EXECUTORS = new ArrayList<>();

  /**
   * Leaves 2,000 generators of 16 KiB each waiting for a consumer that is gone, after each has
   * waited on a monitor and has parked.
   */
  public static void abandon() throws Exception {
    for (int i = 0; i < 2000; i++) {
      SynchronousQueue<Integer> queue = new SynchronousQueue<>();
      newExecutor().submit(() -> generate(queue));
      queue.take();
    }
  }

  public static void printLiveHeap() {
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    Threads.print("mebibytes", (runtime.totalMemory() - runtime.freeMemory()) / 1048576.0);
  }

  /** Starts threads that wait for good, in one executor. */
  public static void idle(int count) throws Exception {
    ExecutorService executor = newExecutor();
    EXECUTORS.add(executor);
    CountDownLatch started = new CountDownLatch(count);
    SynchronousQueue<Object> messages = new SynchronousQueue<>();
    for (int i = 0; i < count; i++) {
      executor.submit(() -> receive(started, messages));
    }
    started.await();
  }

  /** Blocks one carrier for good, and then starts threads that need one. */
  public static void pin(int queued) throws Exception {
    Thread thread = Threads.start("virtual", Virtual::borrowSettings);
    Threads.awaitState(thread, Thread.State.TIMED_WAITING);
    for (int i = 0; i < queued; i++) {
      Threads.start("virtual", () -> {});
    }
  }

  /** Leaves two virtual threads deadlocked on two locks. */
  public static void deadlock() throws Exception {
    Lock first = new ReentrantLock();
    Lock second = new ReentrantLock();
    CountDownLatch both = new CountDownLatch(2);
    Threads.start("virtual", () -> transfer(first, second, both));
    Threads.start("virtual", () -> transfer(second, first, both));
  }

  /** A thread is pinned while it initialises a class. */
  static final class Settings {
    static {
      load();
    }

    private static void load() {
      try {
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException error) {
        throw new IllegalStateException(error);
      }
    }
  }

  private static void borrowSettings() throws ClassNotFoundException {
    Class.forName("work.Virtual$Settings");
  }

  private static ExecutorService newExecutor() throws Exception {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
        .invoke(null);
  }

  private static Object generate(SynchronousQueue<Integer> queue) throws Exception {
    byte[] buffer = new byte[16384];
    synchronized (buffer) {
      buffer.wait(0, 1);
    }
    queue.put(0);
    queue.put(1);
    return buffer;
  }

  private static Object receive(CountDownLatch started, SynchronousQueue<Object> messages)
      throws Exception {
    started.countDown();
    return messages.take();
  }

  private static void transfer(Lock from, Lock to, CountDownLatch both) throws Exception {
    from.lock();
    both.countDown();
    both.await();
    to.lock();
  }
}
