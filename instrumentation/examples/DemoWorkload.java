/** An ordinary Java program for `scripts/run --demo`: it allocates, and contends for one lock. */
public final class DemoWorkload {
  private static final byte[][] CACHE = new byte[2000][];
  private static int next;

  public static void main(String[] arguments) {
    for (int i = 0; i < 4; i++) {
      new Thread(DemoWorkload::work, "worker-" + i).start();
    }
  }

  private static void work() {
    try {
      while (true) {
        synchronized (CACHE) {
          for (int i = 0; i < 20; i++) {
            CACHE[next] = new byte[4096];
            next = (next + 1) % CACHE.length;
          }
          Thread.sleep(3);
        }
        Thread.sleep(10);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
