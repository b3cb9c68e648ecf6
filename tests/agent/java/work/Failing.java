package work;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import library.Store;

/** Exceptions at known places, and each kind of OutOfMemoryError. */
public final class Failing {
  private Failing() {}

  private static volatile Object sink;

  /**
   * Three quarters of the exceptions come through one caller. Every 1,000th is of another class.
   */
  public static void storm(int count) {
    for (int i = 0; i < count; i++) {
      try {
        if (i % 4 == 0)
          seldom();
        often();
      } catch (Store.Missing expected) {
        if (i % 1000 == 0)
          parse();
      }
    }
  }

  private static void seldom() {
    Store.find();
  }

  private static void often() {
    Store.find();
  }

  private static void parse() {
    try {
      Integer.parseInt("one");
    } catch (NumberFormatException expected) {
      sink = expected;
    }
  }

  /** A task of the JDK alone fails, and the JDK keeps its exception for whoever asks. */
  public static void inFuture() {
    FutureTask<String> task = new FutureTask<>(new ArrayList<String>().iterator()::next);
    task.run();
  }

  /** The JDK catches this exception, returns it as a value, and throws it again later. */
  public static void walk() {
    try {
      Files.walk(Paths.get("/no/such/folder")).close();
    } catch (IOException expected) {
      sink = expected;
    }
  }

  /** Reads a whole stream and a cut one. Only the EOFException of the second reaches this class. */
  public static void gzip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(new byte[1000]);
    }
    readWhole(bytes.toByteArray());
    try {
      readCut(Arrays.copyOf(bytes.toByteArray(), bytes.size() - 4));
    } catch (EOFException expected) {
      sink = expected;
    }
  }

  private static void readWhole(byte[] bytes) throws IOException {
    InputStream in = new GZIPInputStream(new EndlessSupply(bytes));
    while (in.read() >= 0) continue;
  }

  private static void readCut(byte[] bytes) throws IOException {
    InputStream in = new GZIPInputStream(new EndlessSupply(bytes));
    while (in.read() >= 0) continue;
  }

  /** It always says that more is available, so every JDK looks for a second gzip stream. */
  private static final class EndlessSupply extends ByteArrayInputStream {
    EndlessSupply(byte[] bytes) {
      super(bytes);
    }

    @Override
    public synchronized int available() {
      return 1;
    }
  }

  /** Causes one OutOfMemoryError of that kind, and prints how many it caught. */
  public static void outOf(String kind) throws IOException {
    List<Object> kept = new ArrayList<>();
    int caught = 0;
    try {
      if (kind.equals("heap"))
        sink = new long[1 << 28];
      if (kind.equals("array"))
        sink = new byte[Integer.MAX_VALUE];
      if (kind.equals("direct"))
        sink = ByteBuffer.allocateDirect(1 << 30);
      if (kind.equals("threads"))
        new Thread(null, null, "huge", 1L << 60).start();
      while (kind.equals("metaspace")) kept.add(Generated.define("Filler"));
      sink = new OutOfMemoryError("This one is never thrown.");
    } catch (OutOfMemoryError expected) {
      kept.clear();
      caught++;
    }
    System.gc();
    Threads.print("caught", caught);
  }
}
