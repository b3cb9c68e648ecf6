package work;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;

/** Leaves threads waiting for good: some in the middle of work, and some for lack of it. */
public final class Resources {
  private Resources() {}

  public static void begin(String threadKind) throws Exception {
    ThreadFactory factory = task -> Threads.create(threadKind, task);
    ExecutorService tasks = Executors.newFixedThreadPool(12, factory);
    tasks.submit(Resources::awaitPermit);
    tasks.submit(Resources::awaitLatch);
    tasks.submit(Resources::awaitFuture);
    tasks.submit(Resources::fillQueue);
    for (int i = 0; i < 8; i++) {
      tasks.submit(() -> {});
    }
    Threads.start(threadKind, Resources::borrowFromQueue);
    Threads.start(threadKind, Resources::leaseFromMonitor);
    Threads.start(threadKind, Resources::consume);
    Threads.start(threadKind, Resources::awaitNotification);
    Threads.start(Resources::awaitShutdown);
  }

  private static Object awaitPermit() throws Exception {
    new Semaphore(0).acquire();
    return null;
  }

  private static Object awaitLatch() throws Exception {
    new CountDownLatch(1).await();
    return null;
  }

  private static Object awaitFuture() throws Exception {
    return new CompletableFuture<Object>().get();
  }

  private static Object fillQueue() throws Exception {
    BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
    queue.put("fits");
    queue.put("does not");
    return null;
  }

  private static void borrowFromQueue() throws Exception {
    new ArrayBlockingQueue<Object>(1).take();
  }

  private static void leaseFromMonitor() throws Exception {
    Object pool = new Object();
    synchronized (pool) {
      pool.wait();
    }
  }

  private static void consume() throws Exception {
    new ArrayBlockingQueue<Object>(1).take();
  }

  private static void awaitNotification() throws Exception {
    Object mailbox = new Object();
    synchronized (mailbox) {
      mailbox.wait();
    }
  }

  private static void awaitShutdown() throws Exception {
    new CountDownLatch(1).await();
  }
}
