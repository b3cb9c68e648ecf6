package library;

import java.nio.ByteBuffer;

/** A library that allocates and throws on behalf of an application. */
public final class Store {
  private Store() {}

  /** An exception whose constructor has a frame of its own. */
  @SuppressWarnings("serial")
  public static final class Missing extends IllegalStateException {}

  public static long[] newRow(int bytes) {
    return new long[bytes / Long.BYTES];
  }

  public static ByteBuffer newBuffer(int bytes) {
    return ByteBuffer.allocateDirect(bytes);
  }

  public static void find() {
    throw new Missing();
  }
}
