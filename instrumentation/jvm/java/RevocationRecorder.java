package vmpulse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Follows biased locking on JDK 8, whose flight recorder cannot stream. Each recording starts
 * before the last one ends, so nothing is lost. An event that is in both is reported once.
 */
final class RevocationRecorder {
  private Recording recording;
  private Set<String> seen = new HashSet<>();

  /** Reports the revocations since the last call. If it continues, it starts a new recording. */
  void rotate(boolean continues) throws IOException {
    // The recorder's own shutdown hook is then writing the file, which the last call will read.
    if (continues && isShuttingDown()) {
      return;
    }
    try {
      Recording last = recording;
      recording = continues ? start() : null;
      if (last != null) {
        finish(last);
      }
    } catch (IOException | RuntimeException | Error error) {
      // If that hook started during this call, it has deleted the recorder's files. A lock
      // that excluded the hook could deadlock with the application's listeners.
      if (!isShuttingDown()) {
        throw error;
      }
    }
  }

  private static void throwIfShuttingDown() {
    Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
  }

  private static boolean isShuttingDown() {
    try {
      throwIfShuttingDown();
      return false;
    } catch (IllegalStateException expected) {
      return true;
    }
  }

  private static Recording start() throws IOException {
    // The first recording takes longer to create than an exit waits, so its file is created later.
    Recording next = new Recording();
    Path file = null;
    try {
      next.setName("vmpulse");
      for (String kind : new String[] {"", "Self", "Class"}) {
        next.enable("jdk.BiasedLock" + kind + "Revocation").withoutStackTrace().withoutThreshold();
      }
      file = Files.createTempFile("vmpulse-", ".jfr");
      next.setDestination(file);
      next.setDumpOnExit(true);
      // A recorder that has shut down would still start, and would leave its files behind.
      throwIfShuttingDown();
      next.start();
      return next;
    } catch (IOException | RuntimeException | Error error) {
      next.close();
      if (file != null) {
        Files.deleteIfExists(file);
      }
      throw error;
    }
  }

  private void finish(Recording last) throws IOException {
    Path file = last.getDestination();
    try {
      try {
        last.stop();
      } catch (IllegalStateException expected) {
        // At exit the recorder has already stopped it, and has written the file.
      }
      read(file);
    } finally {
      Files.deleteIfExists(file);
      last.close();
    }
  }

  private void read(Path path) throws IOException {
    Set<String> earlier = seen;
    seen = new HashSet<>();
    try (RecordingFile file = new RecordingFile(path)) {
      while (file.hasMoreEvents()) {
        RecordedEvent event = file.readEvent();
        // The file also holds whatever other recordings asked for.
        if (!event.getEventType().getName().startsWith("jdk.BiasedLock")) {
          continue;
        }
        boolean isBulk = event.hasField("revokedClass");
        RecordedClass type = event.getClass(isBulk ? "revokedClass" : "lockClass");
        String name = type == null ? "unspecified" : type.getName();
        String key = name + event.getLong("startTime") + "+" + event.getLong("duration");
        seen.add(key);
        if (!earlier.contains(key)) {
          record(name, isBulk, isBulk && event.getBoolean("disableBiasing"));
        }
      }
    }
  }

  private static native void record(String className, boolean isBulk, boolean disablesBiasing);
}
