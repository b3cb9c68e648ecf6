package work;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Allocation in known amounts. */
public final class Allocating {
  private Allocating() {}

  static final class Small {
    long first;
    long second;
  }

  private static final List<ByteBuffer> BUFFERS = new ArrayList<>();
  private static volatile Object sink;

  /** Says how many bytes the JVM charged this thread for them. */
  public static void small(int count) {
    ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long id = Thread.currentThread().getId();
    long before = bean.getThreadAllocatedBytes(id);
    for (int i = 0; i < count; i++) {
      sink = new Small();
    }
    Threads.say("bytes", bean.getThreadAllocatedBytes(id) - before);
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
