package vmpulse;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The methods that rewritten code calls. Rewriter.port moves this class into java.lang, which every
 * module can read and every class loader delegates. It also replaces the placeholder classes at the
 * end of this file with the JDK's own.
 */
public final class Counters {
  private static final int TABLE_SIZE = 4096;
  private static final int TRIES = 8;
  private static final int CELLS_PER_ELEMENT = 34;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long THREAD_ID;

  /** A hash table of pairs: a thread's id or -1, and its slab's address. The agent fills it in. */
  private static final long[] THREADS = new long[2 * TABLE_SIZE];

  private static boolean reportsRethrows;

  static {
    java.util.Arrays.fill(THREADS, -1);
    try {
      THREAD_ID = UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("tid"));
    } catch (NoSuchFieldException e) {
      throw new NoSuchFieldError("tid");
    }
  }

  private Counters() {}

  @ForceInline
  @Hidden
  public static void count(int site, int cell) {
    add(site + cell, 1);
  }

  @ForceInline
  @Hidden
  public static void count(int cell) {
    add(cell, 1);
  }

  /** A site is out of range only after a stack overflow in this class, or after Thread.stop. */
  @DontInline
  @Hidden
  public static void caught(int site, long cellAndRange) {
    if ((char) (site - (char) (cellAndRange >> 16)) < (char) cellAndRange && site >= 0) {
      add(site + (int) (cellAndRange >> 32), 1);
    }
  }

  @DontInline
  @Hidden
  public static void unwinding(int site, long cellAndRange) {
    caught(site, cellAndRange);
    if (reportsRethrows) {
      reportRethrow();
    }
  }

  @ForceInline
  @Hidden
  public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int length) {
    System.arraycopy(from, fromIndex, to, toIndex, length);
    int first = CELLS_PER_ELEMENT * element(from, to);
    add(first + 64 - Long.numberOfLeadingZeros(Math.max(2L * length - 1, 0)), 1);
    add(first + CELLS_PER_ELEMENT - 1, length);
  }

  @ForceInline
  @Hidden
  private static int element(Object from, Object to) {
    if (from instanceof Object[])
      return from.getClass() == to.getClass() ? 8 : 9;
    if (from instanceof byte[])
      return 1;
    if (from instanceof char[])
      return 2;
    if (from instanceof int[])
      return 4;
    if (from instanceof long[])
      return 5;
    if (from instanceof boolean[])
      return 0;
    if (from instanceof short[])
      return 3;
    return from instanceof float[] ? 6 : 7;
  }

  /** The slab is found anew each time, because a virtual thread can change its carrier. */
  @ForceInline
  @Hidden
  private static void add(int cell, long amount) {
    long id = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    int place = ((int) id & (TABLE_SIZE - 1)) << 1;
    long address = (THREADS[place] == id ? THREADS[place + 1] : search(id)) + ((long) cell << 3);
    UNSAFE.putLong(address, UNSAFE.getLong(address) + amount);
  }

  @DontInline
  @Hidden
  private static long search(long id) {
    for (int i = 1; i < TRIES; i++) {
      int place = ((int) id + i & (TABLE_SIZE - 1)) << 1;
      if (THREADS[place] == id)
        return THREADS[place + 1];
    }
    return findSlab(id);
  }

  @Hidden private static native long findSlab(long id);

  @Hidden private static native void reportRethrow();
}

final class Unsafe {
  static native Unsafe getUnsafe();
  native long objectFieldOffset(java.lang.reflect.Field field);
  native long getLong(Object object, long offset);
  native long getLong(long address);
  native void putLong(long address, long value);
}

@Retention(RetentionPolicy.RUNTIME)
@interface ForceInline {}

@Retention(RetentionPolicy.RUNTIME)
@interface DontInline {}

@Retention(RetentionPolicy.RUNTIME)
@interface Hidden {}
