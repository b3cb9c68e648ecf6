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
 * before the last one ends, so nothing is lost, and what both hold is passed on once.
 */
final class RevocationRecorder {
  private Recording recording;
  private Set<String> seen = new HashSet<>();

  /** Passes on what happened since the last call, and records on if asked to. */
  void turn(boolean goesOn) throws IOException {
    // The recorder's own shutdown hook is then writing the file, which the last call will read.
    if (goesOn && isShuttingDown()) {
      return;
    }
    Recording last = recording;
    recording = goesOn ? start() : null;
    if (last == null) {
      return;
    }
    Path file = last.getDestination();
    try {
      last.stop();
    } catch (IllegalStateException expected) {
      // At exit the recorder has already stopped it, and has written the file.
    }
    try {
      read(file);
    } catch (IOException failure) {
      // The shutdown began during this call, and took the file from under it.
      if (!isShuttingDown()) {
        throw failure;
      }
    } finally {
      last.close();
      Files.deleteIfExists(file);
    }
  }

  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException expected) {
      return true;
    }
  }

  private static Recording start() throws IOException {
    Path file = Files.createTempFile("vmpulse-", ".jfr");
    Recording next = new Recording();
    try {
      next.setName("vmpulse");
      for (String kind : new String[] {"", "Self", "Class"}) {
        next.enable("jdk.BiasedLock" + kind + "Revocation").withoutStackTrace().withoutThreshold();
      }
      next.setDestination(file);
      next.setDumpOnExit(true);
      next.start();
      return next;
    } catch (IOException | RuntimeException | Error failure) {
      next.close();
      Files.deleteIfExists(file);
      throw failure;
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
