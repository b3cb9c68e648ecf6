package work;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that do little but wait for each other, for the benchmark. */
public final class Handoffs {
  private Handoffs() {}

  private static final int VIRTUAL_THREADS = 2000;
  private static final int WORKERS = 8;
  private static final int QUEUED_TASKS = 64;

  private static ExecutorService executor;

  public static void startVirtualQueue() throws Exception {
    executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  /**
   * Runs each request in a new virtual thread, which yields while it holds a lock that all need.
   */
  public static void virtualQueue(int requests) throws InterruptedException {
    Lock lock = new ReentrantLock();
    submit(requests, VIRTUAL_THREADS, () -> yieldWhileHolding(lock));
  }

  public static void startFairPool() {
    executor = new ThreadPoolExecutor(WORKERS, WORKERS, 0, TimeUnit.SECONDS,
        new ArrayBlockingQueue<>(QUEUED_TASKS, true), Handoffs::newDaemon);
  }

  /**
   * Passes empty tasks through a queue with a fair lock, so that threads park at nearly each one.
   */
  public static void fairPool(int tasks) throws InterruptedException {
    submit(tasks, QUEUED_TASKS, () -> {});
  }

  /** Runs the task that many times, with at most {@code limit} unfinished, and waits for all. */
  private static void submit(int times, int limit, Runnable task) throws InterruptedException {
    Semaphore places = new Semaphore(limit);
    Runnable request = () -> {
      task.run();
      places.release();
    };
    for (int i = 0; i < times; i++) {
      places.acquire();
      executor.execute(request);
    }
    places.acquire(limit);
  }

  private static void yieldWhileHolding(Lock lock) {
    lock.lock();
    try {
      Thread.yield();
    } finally {
      lock.unlock();
    }
  }

  private static Thread newDaemon(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    return thread;
  }
}
