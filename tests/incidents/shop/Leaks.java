package shop;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.Callable;

/**
 * The incidents that leak. Each stops growing after 1,000 steps, which take at least 100 seconds.
 */
final class Leaks {
  static final class Plugin {}

  static void keepAuditTrail() throws Exception {
    leak(Leaks::auditRecord);
  }

  private static Object auditRecord() {
    return new long[12][1250];
  }

  static void bufferUploads() throws Exception {
    leak(Leaks::uploadBuffer);
  }

  private static Object uploadBuffer() {
    return ByteBuffer.allocateDirect(512 << 10);
  }

  /** A timer's thread ends once the timer is collected. */
  static void sendMail() throws Exception {
    leak(Leaks::mailTimers);
  }

  private static Object mailTimers() {
    return List.of(new Timer(), new Timer());
  }

  static void loadPlugins() throws Exception {
    leak(Leaks::plugin);
  }

  private static Object plugin() throws ClassNotFoundException {
    URL classes = Leaks.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, null).loadClass("shop.Leaks$Plugin");
  }

  /** Only this thread runs out of memory, because what it asks for is so large. */
  static void buildReport() throws InterruptedException {
    List<Object> pages = new ArrayList<>();
    while (true) {
      if (pages.size() < 12) {
        pages.add(reportPage());
      }
      try {
        pages.add(new byte[200 << 20]);
      } catch (OutOfMemoryError e) {
        Thread.sleep(2000);
      }
    }
  }

  private static Object reportPage() {
    return new char[512][8 << 10];
  }

  private static void leak(Callable<Object> step) throws Exception {
    List<Object> kept = new ArrayList<>();
    while (true) {
      if (kept.size() < 1000) {
        kept.add(step.call());
      }
      Thread.sleep(100);
    }
  }
}
