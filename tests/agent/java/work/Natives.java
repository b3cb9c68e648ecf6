package work;

/** The Java side of native/maker.c and native/deleter.c. */
public final class Natives {
  private Natives() {}

  /** Makes global and weak handles, and keeps them. */
  public static native void leak(int globals, int weaks);

  /** Deletes the newest of each kind, from the other library. */
  public static void delete(int globals, int weaks) {
    for (int i = 0; i < globals + weaks; i++) {
      release(take(i >= globals), i >= globals);
    }
  }

  /** Leaks through a native method that ends in a jump to NewGlobalRef. */
  public static void leakByTailCall(int count) {
    for (int i = 0; i < count; i++) {
      tail_call(Natives.class);
    }
  }

  /**
   * Each round makes five local handles and deletes two, pops one frame that holds a handle and one
   * that does not, and enters two critical sections, one inside the other, for a millisecond.
   */
  public static void locals(int rounds) {
    for (int i = 0; i < rounds; i++) {
      useLocals(new int[4], "text");
    }
  }

  static native void churn(Object object);

  static native void makeAndDelete();

  private static native long take(boolean isWeak);

  private static native void release(long handle, boolean isWeak);

  private static native Object tail_call(Object object);

  private static native void useLocals(int[] array, String text);
}
