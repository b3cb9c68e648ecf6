package library;

import java.util.concurrent.atomic.AtomicBoolean;

/** A library's methods that start threads and burn CPU for the application. */
public final class Workers {
  private Workers() {}

  private static volatile long sink;

  public static void launch(Thread thread) {
    thread.start();
  }

  public static void crunch(AtomicBoolean goOn) {
    while (goOn.get()) {
      sink = sink * 31 + 1;
    }
  }
}
