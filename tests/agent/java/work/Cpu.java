package work;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import library.Workers;

/** Threads that use CPU time, leak, and change their names. */
public final class Cpu {
  private Cpu() {}

  private static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
  private static final Semaphore END = new Semaphore(0);
  private static final AtomicBoolean SPINS = new AtomicBoolean();
  private static final List<Thread> LEAKED = new ArrayList<>();
  private static Thread spinner;

  /** Runs short threads, one at a time, and prints their CPU time. */
  public static void comeAndGo(int count, int millis) throws Exception {
    AtomicLong nanos = new AtomicLong();
    for (int i = 0; i < count; i++) {
      start("platform", "job-" + UUID.randomUUID(), () -> nanos.addAndGet(burn(millis))).join();
    }
    Threads.print("seconds", nanos.get() / 1e9);
  }

  /** Returns once a thread has used that CPU time. The thread stays. */
  public static void burnAndStay(int millis) {
    Semaphore done = new Semaphore(0);
    start("platform", "a-rather-long-name-8080-exec-1", () -> {
      burn(millis);
      done.release();
      END.acquireUninterruptibly();
    });
    done.acquireUninterruptibly();
  }

  /** Starts threads that wait. Their names differ in "numbers", or else in letters. */
  public static void leak(String difference, int count) {
    for (int i = 0; i < count; i++) {
      int n = LEAKED.size();
      String name = difference.equals("numbers")
          ? "leaked-" + n
          : "session-user" + (char) ('a' + n / 26) + (char) ('a' + n % 26);
      Thread thread = new Thread(END::acquireUninterruptibly, name);
      thread.setDaemon(true);
      Workers.launch(thread);
      LEAKED.add(thread);
    }
  }

  public static void renameLeaked(String name) {
    LEAKED.forEach(thread -> thread.setName(name));
  }

  public static void endLeaked() throws InterruptedException {
    END.release(1 << 20);
    for (Thread thread : LEAKED) {
      thread.join();
    }
  }

  /** Starts a thread of that kind that spins, and a platform thread that has little to do. */
  public static void spin(String kind) {
    SPINS.set(true);
    spinner = start(kind, "spinner-1", Cpu::work);
    start("platform", "light-1", () -> {
      while (SPINS.get()) {
        LockSupport.parkNanos(50_000_000);
      }
    });
  }

  public static void stopSpinning() throws InterruptedException {
    SPINS.set(false);
    spinner.join();
  }

  private static void work() {
    Workers.crunch(SPINS);
  }

  private static Thread start(String kind, String name, Runnable body) {
    Thread thread = Threads.create(kind, body);
    thread.setName(name);
    thread.start();
    return thread;
  }

  private static long burn(int millis) {
    long nanos;
    do {
      nanos = BEAN.getCurrentThreadCpuTime();
    } while (nanos < millis * 1_000_000L);
    return nanos;
  }
}
