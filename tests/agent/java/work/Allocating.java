package work;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Allocation in known amounts. */
public final class Allocating {
  private Allocating() {}

  static final class Small {
    long first;
    long second;
  }

  private static final List<ByteBuffer> BUFFERS = new ArrayList<>();
  private static volatile Object sink;

  /** Prints how many bytes this thread allocated for them, by ThreadMXBean. */
  public static void small(int count) {
    ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long id = Thread.currentThread().getId();
    long before = bean.getThreadAllocatedBytes(id);
    for (int i = 0; i < count; i++) {
      sink = new Small();
    }
    Threads.print("bytes", bean.getThreadAllocatedBytes(id) - before);
  }

  /** Arrays of 4 MiB, far larger than the distance between samples. */
  public static void large(int count) {
    for (int i = 0; i < count; i++) {
      sink = new double[1 << 19];
    }
  }

  public static void direct(int count, int bytes) {
    for (int i = 0; i < count; i++) {
      BUFFERS.add(ByteBuffer.allocateDirect(bytes));
    }
  }

  public static void map(String file) throws IOException {
    try (FileChannel channel = FileChannel.open(Paths.get(file))) {
      BUFFERS.add(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()));
    }
  }

  /**
   * Prints how many collections there are while the heap is full and this program does nothing. It
   * parks, because Thread.sleep allocates on JDK 25 and so would cause collections itself.
   */
  public static void idleWhenFull() {
    GarbageCollectorMXBean[] collectors =
        ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);
    collections(collectors);
    LockSupport.parkNanos(1);
    try {
      while (true) {
        sink = new Object[] {sink};
      }
    } catch (OutOfMemoryError expected) {
      long before = collections(collectors);
      for (int i = 0; i < 50; i++) {
        LockSupport.parkNanos(10_000_000);
      }
      long during = collections(collectors) - before;
      sink = null;
      Threads.print("collections", during);
    }
  }

  private static long collections(GarbageCollectorMXBean[] collectors) {
    long count = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      count += collector.getCollectionCount();
    }
    return count;
  }

  /** Keeps the heap full for a while. */
  public static void exhaust() {
    List<Object> kept = new ArrayList<>(1 << 20);
    for (int failures = 0; failures < 30;) {
      try {
        kept.add(new byte[failures < 5 ? 1 << 16 : 64]);
      } catch (OutOfMemoryError expected) {
        failures++;
      }
    }
  }
}
