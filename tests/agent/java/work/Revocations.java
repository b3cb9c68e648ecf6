package work;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Causes every kind of revocation, and prints what a flight recording saw of it. */
public final class Revocations {
  private Revocations() {}

  /** Its bias is revoked from a live thread, often enough for both bulk operations. */
  static final class Many {}

  static final class Few {}

  /** Its bias is revoked from a thread that has ended. */
  static final class Orphan {}

  /** Its bias is revoked by the owner itself, for a hash code. */
  static final class Hashed {}

  private static volatile int sink;

  public static void record(String file) throws Exception {
    Path path = Paths.get(file);
    try (Recording recording = new Recording()) {
      for (String kind : new String[] {"", "Self", "Class"}) {
        recording.enable("jdk.BiasedLock" + kind + "Revocation").withoutThreshold();
      }
      recording.start();
      cause();
      recording.stop();
      recording.dump(path);
    }
    Map<String, Integer> counts = new TreeMap<>();
    for (RecordedEvent event : RecordingFile.readAllEvents(path)) {
      counts.merge(seriesOf(event), 1, Integer::sum);
    }
    counts.keySet().removeIf(series -> !series.contains("work.Revocations$"));
    counts.forEach(Threads::print);
  }

  public static void cause() throws Exception {
    Object[] many = make(Many::new, 100);
    Object[] few = make(Few::new, 7);
    handOver(many);
    handOver(few);
    Threads.start(() -> lockAll(many)).join();
    orphans();
    for (Object object : make(Hashed::new, 3)) {
      lockAll(new Object[] {object});
      sink = System.identityHashCode(object);
    }
  }

  public static void orphans() throws Exception {
    Object[] orphans = make(Orphan::new, 5);
    Threads.start(() -> lockAll(orphans)).join();
    lockAll(orphans);
  }

  /** Holds the agent in the middle of a poll, from before the shutdown hooks until after them. */
  public static void exitDuringPoll() throws Exception {
    Thread exiting = Thread.currentThread();
    CountDownLatch held = new CountDownLatch(1);
    FlightRecorder.addListener(new FlightRecorderListener() {
      @Override
      public void recordingStateChanged(Recording recording) {
        if (held.getCount() == 0 || recording.getState() != RecordingState.STOPPED) {
          return;
        }
        held.countDown();
        while (!exiting.getStackTrace()[0].getMethodName().equals("halt0")) {
          Thread.yield();
        }
      }
    });
    held.await();
    System.exit(0);
  }

  private static String seriesOf(RecordedEvent event) {
    if (event.hasField("lockClass")) {
      String name = event.getClass("lockClass").getName();
      return "vmpulse_lock_reservation_revocations_total{class=\"" + name + "\"}";
    }
    return "vmpulse_lock_reservation_bulk_operations_total{class=\""
        + event.getClass("revokedClass").getName() + "\",op=\""
        + (event.getBoolean("disableBiasing") ? "revoke" : "rebias") + "\"}";
  }

  private static Object[] make(Supplier<Object> maker, int count) {
    Object[] objects = new Object[count];
    for (int i = 0; i < count; i++) {
      objects[i] = maker.get();
    }
    return objects;
  }

  private static void handOver(Object[] objects) throws Exception {
    CountDownLatch biased = new CountDownLatch(1);
    Threads.start(() -> lockAllAndStay(objects, biased));
    biased.await();
    lockAll(objects);
  }

  private static void lockAllAndStay(Object[] objects, CountDownLatch done)
      throws InterruptedException {
    lockAll(objects);
    done.countDown();
    new CountDownLatch(1).await();
  }

  private static void lockAll(Object[] objects) {
    for (Object object : objects) {
      synchronized (object) {
        sink++;
      }
    }
  }
}
