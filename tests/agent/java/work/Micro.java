package work;

import java.util.concurrent.locks.LockSupport;

/** Loops that do nothing but trigger one probe, for the benchmark. */
public final class Micro {
  private Micro() {}

  private static volatile Object sink;

  public static void exception(int count) {
    for (int i = 0; i < count; i++) {
      sink = new IllegalStateException();
    }
  }

  public static void handle(int count) {
    for (int i = 0; i < count; i++) {
      Natives.makeAndDelete();
    }
  }

  /** Parks that return at once. */
  public static void park(int count) {
    for (int i = 0; i < count; i++) {
      LockSupport.unpark(Thread.currentThread());
      LockSupport.park(Micro.class);
    }
  }

  /** Takes a virtual thread off its carrier and puts it back. */
  public static void remount(int count) throws Exception {
    Threads.start("virtual", () -> yieldOften(count)).join();
  }

  private static void yieldOften(int count) {
    for (int i = 0; i < count; i++) {
      Thread.yield();
    }
  }
}
