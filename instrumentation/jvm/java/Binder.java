package vmpulse;

/**
 * Gives native code a caller from the boot loader. HotSpot warns on standard output when code of
 * any other loader rebinds one of the JDK's native methods.
 */
final class Binder {
  private Binder() {}

  static void run(long task) {
    resume(task);
  }

  private static native void resume(long task);
}
