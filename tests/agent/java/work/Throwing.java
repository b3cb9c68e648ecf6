package work;

/** Exceptions in known numbers. */
public final class Throwing {
  private Throwing() {}

  @SuppressWarnings("serial")
  static final class Fresh extends RuntimeException {}

  @SuppressWarnings("serial")
  static final class Reused extends RuntimeException {}

  /** Throws new ones from that far down, and prints how many frames the JDK found in each. */
  public static void fresh(int count, int depth) {
    int frames = 0;
    for (int i = 0; i < count; i++) {
      try {
        descend(depth);
      } catch (Fresh thrown) {
        frames = i == 0 ? thrown.getStackTrace().length : frames;
      }
    }
    Threads.print("frames", frames);
  }

  /** Throws one exception over and over. */
  public static void reused(int count) {
    Reused exception = new Reused();
    for (int i = 0; i < count; i++) {
      try {
        throw exception;
      } catch (Reused expected) {
        continue;
      }
    }
  }

  /** Makes exceptions on the way back from the very end of the stack. */
  public static void overflow() {
    try {
      overflow();
    } catch (StackOverflowError error) {
      new Reused();
    }
  }

  private static void descend(int depth) {
    if (depth == 0) {
      throw new Fresh();
    }
    descend(depth - 1);
  }
}
