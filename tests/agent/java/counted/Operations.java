package counted;

import java.util.function.IntUnaryOperator;

/** Each round does each thing a number of times that can be read from the source. */
public final class Operations implements IntUnaryOperator {
  @Override
  public int applyAsInt(int rounds) {
    for (int i = 0; i < rounds; i++) {
      monitors(new Object(), null);
      types("text", new Object[1]);
      convert(i, i);
      allocate(-1);
      copy();
    }
    return rounds;
  }

  private void monitors(Object lock, Object none) {
    synchronized (lock) {
      try {
        failLocked(none);
      } catch (NullPointerException expected) {
        return;
      }
    }
  }

  private static synchronized void failLocked(Object none) {
    synchronized (none) {
      throw new AssertionError();
    }
  }

  private static int types(Object text, Object[] array) {
    array[0] = text;
    if (text instanceof Integer || !(text instanceof String))
      return 0;
    CharSequence characters = (CharSequence) text;
    return characters.length() + characters.charAt(0) + characters.charAt(1);
  }

  private static long convert(float f, double d) {
    return (int) f + (long) f + (long) f + (int) d + (int) d + (int) d + (long) d;
  }

  private static void allocate(int negative) {
    Object last = new boolean[1];
    last = new char[1];
    last = new char[1];
    last = new float[1];
    last = new double[1];
    last = new short[1];
    last = new int[1][1];
    try {
      last = new long[negative];
    } catch (NegativeArraySizeException expected) {
      return;
    }
  }

  private static void copy() {
    byte[] bytes = new byte[70_000];
    for (int length : new int[] {0, 1, 2, 3, 4, 5, 65_536, 65_537}) {
      System.arraycopy(bytes, 0, bytes, 1, length);
    }
    String[] words = new String[3];
    System.arraycopy(words, 0, words, 1, 2);
    System.arraycopy(words, 0, new Object[3], 0, 3);
    try {
      System.arraycopy(bytes, 0, words, 0, 1);
    } catch (ArrayStoreException expected) {
      return;
    }
  }

  public static void copyEach(Object[] arrays) {
    for (int i = 0; i < arrays.length; i++) System.arraycopy(arrays[i], 0, arrays[i], 0, i + 1);
  }
}
