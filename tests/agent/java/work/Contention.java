package work;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Hashtable;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Makes threads block a known number of times, and prints what ThreadMXBean measured. */
public final class Contention {
  private Contention() {}

  static final class Gate {}

  static final class SlowGate {}

  static final class WaitTarget {}

  /** Something that one thread at a time may be inside. */
  private interface Exclusion {
    void inside(Threads.Task task) throws Exception;
  }

  private static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

  public static void monitor(int rounds) throws Exception {
    Object gate = new Gate();
    block(rounds, task -> enterGate(gate, task), Thread.State.BLOCKED);
  }

  /** The monitor is entered by the JDK's code. */
  public static void table(int rounds) throws Exception {
    Hashtable<String, String> table = new Hashtable<>();
    block(rounds, task -> useTable(table, task), Thread.State.BLOCKED);
  }

  public static void lock(int rounds, String kind) throws Exception {
    Lock lock = new ReentrantLock();
    Lock chosen = kind.equals("write") ? new ReentrantReadWriteLock().writeLock()
        : kind.equals("stamped")       ? new StampedLock().asWriteLock()
                                       : lock;
    block(rounds, task -> takeLock(chosen, task), Thread.State.WAITING);
  }

  public static void waits(int rounds) throws Exception {
    Object target = new WaitTarget();
    try {
      target.wait();
    } catch (IllegalMonitorStateException expected) {
      // That was no wait.
    }
    try {
      enterGate(target, () -> target.wait(-1));
    } catch (IllegalArgumentException expected) {
      // Nor was that.
    }
    Threads.start(() -> measure(() -> waitOften(target, rounds))).join();
  }

  /** Parks in every way that is not for a lock. */
  public static void idle(String kind) throws Exception {
    Threads.start(kind, Contention::parkIdly).join();
  }

  /**
   * Two virtual threads block at once, one of them for longer, and so may share a carrier. Prints
   * a lower and an upper bound of the time that each was blocked.
   */
  public static void virtual(int rounds, String kind) throws Exception {
    boolean isLock = kind.equals("lock");
    Thread.State state = isLock ? Thread.State.WAITING : Thread.State.BLOCKED;
    Exclusion slow = isLock ? around(new ReentrantLock(true)) : around(new SlowGate());
    Exclusion quick = isLock ? around(new ReentrantLock()) : around(new Gate());
    AtomicLong[] nanos = {new AtomicLong(), new AtomicLong(), new AtomicLong(), new AtomicLong()};
    Threads.Task inner = () -> holdAgainstVirtual(quick, state, () -> {}, nanos[2], nanos[3]);
    for (int i = 0; i < rounds; i++) {
      holdAgainstVirtual(slow, state, () -> thenSleep(inner), nanos[0], nanos[1]);
    }
    String[] names = {"slow_least", "slow_most", "quick_least", "quick_most"};
    for (int i = 0; i < names.length; i++) {
      Threads.print(names[i], nanos[i].get() / 1e9);
    }
  }

  /** A virtual thread blocks on a lock while it cannot leave its carrier. */
  public static void pinned() throws Exception {
    Pinned.LOCK.lock();
    Thread thread = Threads.start("virtual", () -> Class.forName("work.Contention$Initialiser"));
    Threads.awaitState(thread, Thread.State.WAITING);
    Thread.sleep(50);
    Pinned.LOCK.unlock();
    thread.join();
  }

  private static final class Pinned {
    static final Lock LOCK = new ReentrantLock();
  }

  static final class Initialiser {
    static {
      Pinned.LOCK.lock();
    }
  }

  /** Leaves two threads deadlocked on monitors, two on locks, and five more blocked. */
  public static void deadlock() throws Exception {
    Object gate = new Gate();
    cross(around(gate), around(new Gate()), Thread.State.BLOCKED);
    cross(around(new ReentrantLock()), around(new ReentrantLock()), Thread.State.WAITING);
    for (int i = 0; i < 5; i++) {
      Threads.awaitState(Threads.start(() -> enterGate(gate, () -> {})), Thread.State.BLOCKED);
    }
  }

  /**
   * Leaves two threads deadlocked, one of them on its way back from Object.wait. The JVM has no
   * event for that.
   */
  public static void deadlockAfterWait() throws Exception {
    Object outer = new Gate();
    Object inner = new WaitTarget();
    Thread waiter = Threads.start(() -> enterGate(outer, () -> enterGate(inner, inner::wait)));
    Threads.awaitState(waiter, Thread.State.WAITING);
    Thread notifier = Threads.start(() -> enterGate(inner, () -> notifyThenEnter(inner, outer)));
    Threads.awaitState(notifier, Thread.State.BLOCKED);
  }

  private static void notifyThenEnter(Object held, Object other) throws Exception {
    held.notify();
    enterGate(other, () -> {});
  }

  private static void cross(Exclusion a, Exclusion b, Thread.State state) throws Exception {
    AtomicInteger holders = new AtomicInteger();
    Thread first = Threads.start(() -> a.inside(() -> meetThenEnter(holders, b)));
    Thread second = Threads.start(() -> b.inside(() -> meetThenEnter(holders, a)));
    awaitCount(holders, 2);
    Threads.awaitState(first, state);
    Threads.awaitState(second, state);
  }

  private static void meetThenEnter(AtomicInteger holders, Exclusion other) throws Exception {
    holders.incrementAndGet();
    awaitCount(holders, 2);
    other.inside(() -> {});
  }

  private static Exclusion around(Object gate) {
    return gate instanceof Lock ? task
        -> takeLock((Lock) gate, task)
                                : task -> enterGate(gate, task);
  }

  private static void enterGate(Object gate, Threads.Task task) throws Exception {
    synchronized (gate) {
      task.run();
    }
  }

  private static void useTable(Hashtable<String, String> table, Threads.Task task)
      throws Exception {
    table.get("");
    enterGate(table, task);
  }

  private static void takeLock(Lock lock, Threads.Task task) throws Exception {
    lock.lock();
    try {
      task.run();
    } finally {
      lock.unlock();
    }
  }

  private static void block(int rounds, Exclusion exclusion, Thread.State state) throws Exception {
    AtomicInteger step = new AtomicInteger();
    Threads.Task nothing = () -> {};
    exclusion.inside(nothing);
    Thread worker =
        Threads.start(() -> measure(() -> enterOften(rounds, exclusion, nothing, step)));
    awaitCount(step, 1);
    for (int i = 0; i < rounds; i++) {
      exclusion.inside(() -> holdAgainst(worker, state, step));
      awaitCount(step, 2 * i + 3);
    }
    worker.join();
  }

  private static void enterOften(
      int rounds, Exclusion exclusion, Threads.Task task, AtomicInteger step) throws Exception {
    step.incrementAndGet();
    for (int i = 0; i < rounds; i++) {
      awaitCount(step, 2 * i + 2);
      exclusion.inside(task);
      step.incrementAndGet();
    }
  }

  private static void holdAgainst(Thread worker, Thread.State state, AtomicInteger step)
      throws Exception {
    step.incrementAndGet();
    Threads.awaitState(worker, state);
    Thread.sleep(5);
  }

  private static void holdAgainstVirtual(Exclusion exclusion, Thread.State state,
      Threads.Task meanwhile, AtomicLong least, AtomicLong most) throws Exception {
    Thread[] thread = new Thread[1];
    Threads.Task nothing = () -> {};
    Threads.Task enter = () -> time(() -> exclusion.inside(nothing), most);
    Threads.Task hold = () -> time(() -> thenSleep(meanwhile), least);
    exclusion.inside(() -> startAndHold(thread, enter, state, hold));
    thread[0].join();
  }

  private static void startAndHold(
      Thread[] thread, Threads.Task enter, Thread.State state, Threads.Task hold) throws Exception {
    thread[0] = Threads.start("virtual", enter);
    Threads.awaitState(thread[0], state);
    hold.run();
  }

  private static void thenSleep(Threads.Task task) throws Exception {
    task.run();
    Thread.sleep(5);
  }

  private static void time(Threads.Task task, AtomicLong total) throws Exception {
    long start = System.nanoTime();
    task.run();
    total.addAndGet(System.nanoTime() - start);
  }

  private static void waitOften(Object target, int rounds) throws InterruptedException {
    for (int i = 0; i < rounds; i++) {
      synchronized (target) {
        target.wait(5);
      }
    }
  }

  private static void parkIdly() throws InterruptedException {
    new ArrayBlockingQueue<Object>(1).poll(2, TimeUnit.MILLISECONDS);
    new CountDownLatch(1).await(2, TimeUnit.MILLISECONDS);
    new Semaphore(0).tryAcquire(2, TimeUnit.MILLISECONDS);
    LockSupport.parkNanos(2_000_000);
    Thread.sleep(2);
  }

  private static void awaitCount(AtomicInteger counter, int value) {
    while (counter.get() < value) {
      Thread.yield();
    }
  }

  private static void measure(Threads.Task task) throws Exception {
    BEAN.setThreadContentionMonitoringEnabled(true);
    long id = Thread.currentThread().getId();
    ThreadInfo before = BEAN.getThreadInfo(id);
    task.run();
    ThreadInfo after = BEAN.getThreadInfo(id);
    Threads.print("blocked", after.getBlockedCount() - before.getBlockedCount());
    Threads.print("blocked_seconds", (after.getBlockedTime() - before.getBlockedTime()) / 1e3);
    Threads.print("waited", after.getWaitedCount() - before.getWaitedCount());
    Threads.print("waited_seconds", (after.getWaitedTime() - before.getWaitedTime()) / 1e3);
  }
}
