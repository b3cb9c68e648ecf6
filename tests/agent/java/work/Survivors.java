package work;

/** Keeps the collector copying, so that a scrape often finds it in the middle of a collection. */
public final class Survivors {
  private Survivors() {}

  private static volatile Object garbage;

  /** A thread replaces the oldest of that many MiB of arrays, and now and then collects in full. */
  public static void keep(int mebibytes) throws Exception {
    byte[][] ring = new byte[mebibytes * 256][];
    Threads.start(() -> {
      for (long made = 1;; made++) {
        ring[(int) (made % ring.length)] = new byte[4096];
        garbage = new byte[2048];
        if (made % 512 == 0) {
          Thread.sleep(1);
        }
        if (made % 131_072 == 0) {
          System.gc();
        }
      }
    });
  }
}
