package counted;

/** Behaviour that counting must not change: stack traces, finally blocks and monitors. */
public final class Behaviour {
  private final Object lock = new Object();
  private int open;
  private int[] missing;

  public static void fail(int kind) {
    Behaviour own = new Behaviour();
    int[] numbers = new int[2];
    if (kind == 0)
      own.missing[kind] = 1;
    if (kind == 1)
      System.arraycopy(numbers, 0, numbers, 0, 3);
    if (kind == 2)
      System.arraycopy(own.missing, 0, numbers, 0, 1);
    synchronized (own.lock) {
      numbers[kind] = 1;
    }
  }

  /** Returns how many finally blocks were left out, or -1 if the monitor is still held. */
  public static int overflow() {
    Behaviour own = new Behaviour();
    try {
      own.descend();
    } catch (StackOverflowError expected) {
      return Thread.holdsLock(own.lock) ? -1 : own.open;
    }
    throw new AssertionError();
  }

  private void descend() {
    open++;
    try {
      synchronized (lock) {
        descend();
      }
    } finally {
      open--;
    }
  }
}
