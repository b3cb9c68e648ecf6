package work;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import library.Store;

/** Leaks of known sizes, beside garbage that looks like them until it is collected. */
public final class Leaks {
  private Leaks() {}

  private static final List<Object> KEPT = new ArrayList<>();
  private static final List<Object> CACHE = new ArrayList<>();
  private static volatile Object sink;

  /** Keeps that many mebibytes, in arrays of that size. */
  public static void heap(int mebibytes, int size) {
    for (long left = (long) mebibytes << 20; left > 0; left -= size) KEPT.add(Store.newRow(size));
  }

  /** Keeps one buffer, which doubles until it has that many mebibytes. */
  public static void buffer(int mebibytes) {
    byte[] buffer = new byte[1 << 20];
    while (buffer.length < mebibytes << 20) buffer = Arrays.copyOf(buffer, 2 * buffer.length);
    KEPT.add(buffer);
  }

  /** Holds that many mebibytes until {@link #evict}. */
  public static void cache(int mebibytes) {
    for (int i = 0; i < mebibytes << 10; i++) CACHE.add(new int[252]);
  }

  public static void evict() {
    CACHE.clear();
  }

  public static void release() {
    KEPT.clear();
  }

  public static void garbage(int mebibytes) {
    for (int i = 0; i < mebibytes << 10; i++) sink = new short[504];
  }

  /** Allocates that many arrays of 1 MiB, and keeps none. */
  public static void largeGarbage(int count) {
    for (int i = 0; i < count; i++) sink = new long[1 << 17];
  }

  public static void direct(int count, int size) {
    for (int i = 0; i < count; i++) KEPT.add(Store.newBuffer(size));
  }

  /** Allocates, enlarges and frees that many blocks, and then keeps one block of 8 MiB. */
  public static void unsafe(int count) throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field field = type.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Object unsafe = field.get(null);
    Method allocate = type.getMethod("allocateMemory", long.class);
    Method reallocate = type.getMethod("reallocateMemory", long.class, long.class);
    for (int i = 0; i < count; i++) {
      Object address = reallocate.invoke(unsafe, allocate.invoke(unsafe, 1 << 16), 1 << 17);
      type.getMethod("freeMemory", long.class).invoke(unsafe, address);
    }
    reallocate.invoke(unsafe, allocate.invoke(unsafe, 1 << 20), 8 << 20);
  }

  /** Makes that many class loaders, and keeps every second one. */
  public static void loaders(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      Class<?> type = Generated.define("Plugin");
      if (i % 2 == 0)
        KEPT.add(type);
    }
  }
}
