package work;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.StampedLock;

/** A JVM that runs out of memory for a while, and recovers. */
public final class Shortage {
  private Shortage() {}

  private static final byte[] FULL = "full\n".getBytes();
  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private static Object[] kept;
  private static volatile Object garbage;

  /** Leaves only the few kilobytes that an attach needs. */
  public static void ofHeap() throws IOException {
    Object[] spare = {new byte[24_000]};
    System.in.available();
    for (int size = 1 << 16; size > 0; size /= 4) {
      try {
        while (true) kept = new Object[] {kept, new byte[size]};
      } catch (OutOfMemoryError expected) {
        continue; // with smaller arrays
      }
    }
    spare[0] = null;
    holdUntilALine();
  }

  /** Fills two thirds of the heap with live data, and nearly all the rest with garbage. */
  public static void seemingly() {
    Runtime runtime = Runtime.getRuntime();
    long max = runtime.maxMemory();
    for (long i = 0; i < max * 2 / 3; i += 1 << 14) kept = new Object[] {kept, new byte[1 << 14]};
    System.gc();
    while (runtime.totalMemory() - runtime.freeMemory() < max * 0.9) garbage = new byte[1 << 14];
  }

  public static void ofMetaspace() throws IOException {
    List<Class<?>> classes = new ArrayList<>();
    System.in.available();
    try {
      while (true) classes.add(Generated.define("Filler"));
    } catch (OutOfMemoryError expected) {
      kept = new Object[] {classes};
    }
    classes = null;
    holdUntilALine();
  }

  /** Uses the classes of the JDK that the agent uses too. */
  public static void useJdk() {
    new StampedLock().writeLock();
    ManagementFactory.getThreadMXBean().findDeadlockedThreads();
    Threads.print("beans", ManagementFactory.getPlatformMBeanServer().getMBeanCount());
  }

  private static void holdUntilALine() throws IOException {
    OUT.write(FULL);
    System.in.read();
    kept = null;
    System.gc();
  }
}
