import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An ordinary Java program with some bugs: its tellers queue for one {@link Ledger}, libleak.so
 * leaks JNI handles, and {@link Bugs} has the others. The rest is healthy, and gives each dashboard
 * panel something to show. It mostly sleeps, and its memory is bounded.
 */
public final class DemoWorkload {
  private static final int TELLERS = 10;
  /** At ten a second, the leak stops after nearly three days. */
  private static final int MOST_LEAKED_HANDLES = 2_500_000;
  /** HotSpot rebiases a whole class at its 20th revocation, and stops biasing it at the 40th. */
  private static final int FIRST_PARCELS = 25;

  private static final Ledger LEDGER = new Ledger();
  private static final ReentrantLock AUDIT = new ReentrantLock();
  private static final Mailbox MAILBOX = new Mailbox();
  private static final BlockingQueue<Parcel> PARCELS = new ArrayBlockingQueue<>(FIRST_PARCELS);
  private static final Object LISTENER = new Object();
  private static final Object[] CACHE = new Object[400];
  private static final ByteBuffer[] BUFFERS = new ByteBuffer[16];

  private static native void remember(Object listener);

  private static native void borrow(Object listener);

  public static void main(String[] arguments) {
    for (int i = 0; i < TELLERS; i++) {
      repeat("teller-" + i, 10, round -> LEDGER.post());
    }
    for (int i = 0; i < 2; i++) {
      repeat("auditor-" + i, 200, round -> audit());
    }
    repeat("mail-sender", 500, round -> MAILBOX.send());
    repeat("mail-reader", 0, round -> MAILBOX.receive());
    repeat("parcel-sender", 5000, DemoWorkload::sendParcels);
    repeat("parcel-reader", 0, round -> PARCELS.take().stamp());
    repeat("parser", 500, DemoWorkload::parse);
    repeat("cache", 50, DemoWorkload::fillCache);
    repeat("buffers", 1000, DemoWorkload::replaceBuffer);
    repeat("sessions", 1000, Bugs::openSession);
    repeat("uploads", 1000, Bugs::bufferUpload);
    repeat("reminders", 1000, Bugs::scheduleReminder);
    // A leak shows once the old generation is collected, which this small one would not cause.
    repeat("collector", 10_000, round -> System.gc());
    if (arguments.length > 0 && arguments[0].equals("--spin")) {
      repeat("pricing", 20_000, round -> Bugs.roundPrice());
    }
    try {
      System.loadLibrary("leak");
      repeat("native", 100, DemoWorkload::callNativeCode);
    } catch (UnsatisfiedLinkError e) {
      System.err.println("The demo runs without its JNI leak: " + e.getMessage());
    }
  }

  private static void audit() throws InterruptedException {
    AUDIT.lock();
    try {
      // Longer than the pause between two audits, so that each one finds the lock taken.
      Thread.sleep(220);
    } finally {
      AUDIT.unlock();
    }
  }

  /** A parcel's lock is biased to this thread, and revoked when the reader takes it. */
  private static void sendParcels(long round) throws InterruptedException {
    for (int i = 0; i < (round == 0 ? FIRST_PARCELS : 1); i++) {
      Parcel parcel = new Parcel();
      parcel.stamp();
      PARCELS.put(parcel);
    }
  }

  private static void parse(long round) {
    try {
      Long.parseLong("order-" + round);
    } catch (NumberFormatException e) {
      // The exception is thrown only so that the dashboard has one to show.
    }
  }

  private static void fillCache(long round) {
    for (int i = 0; i < 200; i++) {
      CACHE[(int) ((round * 200 + i) % CACHE.length)] = i % 4 == 0 ? new long[512] : new byte[4096];
    }
  }

  private static void replaceBuffer(long round) {
    BUFFERS[(int) (round % BUFFERS.length)] = ByteBuffer.allocateDirect(4096);
  }

  private static void callNativeCode(long round) {
    borrow(LISTENER);
    if (round < MOST_LEAKED_HANDLES) {
      remember(LISTENER);
    }
  }

  private static void repeat(String name, long pauseMillis, Step step) {
    new Thread(() -> loop(pauseMillis, step), name).start();
  }

  private static void loop(long pauseMillis, Step step) {
    try {
      for (long round = 0;; round++) {
        step.run(round);
        Thread.sleep(pauseMillis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private interface Step {
    void run(long round) throws InterruptedException;
  }

  /** Each leak stops growing after ten minutes. */
  private static final class Bugs {
    private static final int ROUNDS = 600;
    private static final List<Object> SESSIONS = new ArrayList<>();
    private static final List<Object> UPLOADS = new ArrayList<>();
    private static final List<Object> REMINDERS = new ArrayList<>();

    static void openSession(long round) {
      if (round < ROUNDS) {
        SESSIONS.add(new int[25_000]);
      }
    }

    static void bufferUpload(long round) {
      if (round < ROUNDS) {
        UPLOADS.add(ByteBuffer.allocateDirect(64 << 10));
      }
    }

    static void scheduleReminder(long round) {
      if (round < ROUNDS && round % 5 == 0) {
        REMINDERS.add(new Timer());
      }
    }

    /** Burns a core for ten seconds. */
    static void roundPrice() {
      for (long end = System.nanoTime() + 10_000_000_000L; System.nanoTime() < end;) {
        // It only looks at the clock.
      }
    }
  }

  /** Holds its monitor through slow work. */
  private static final class Ledger {
    synchronized void post() throws InterruptedException {
      Thread.sleep(25);
    }
  }

  private static final class Mailbox {
    private int letters;

    synchronized void send() {
      letters++;
      notifyAll();
    }

    synchronized void receive() throws InterruptedException {
      while (letters == 0) {
        wait();
      }
      letters--;
    }
  }

  private static final class Parcel {
    private int stamps;

    synchronized void stamp() {
      stamps++;
    }
  }
}
