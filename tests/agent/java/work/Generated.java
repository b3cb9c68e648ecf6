package work;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Classes that are made at run time. */
public final class Generated {
  private Generated() {}

  private static final List<WeakReference<Class<?>>> DEFINED = new ArrayList<>();

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  /** Defines exception classes named PREFIXa0, PREFIXa1 and so on, and makes some of each. */
  public static void exceptions(String prefix, int classes, int each) throws Exception {
    for (int i = 0; i < classes; i++) {
      Class<?> type = define(prefix + "a" + i);
      DEFINED.add(new WeakReference<>(type));
      for (int k = 0; k < each; k++) {
        waitOn(type.getConstructor().newInstance(), k == 0 && i < 20);
      }
    }
  }

  /** Collects, and prints how many of those classes are left. */
  public static void unload() {
    System.gc();
    DEFINED.removeIf(reference -> reference.get() == null);
    Threads.print("left", DEFINED.size());
  }

  /** Waits once each on two lambdas and on two proxies, all of different classes. */
  public static void lambdasAndProxies() throws InterruptedException {
    Runnable[] lambdas = {() -> {}, () -> {}};
    for (Runnable lambda : lambdas) {
      waitOn(lambda, true);
      Class<?>[] interfaces = {Runnable.class};
      waitOn(
          Proxy.newProxyInstance(new Loader(), interfaces, (proxy, method, values) -> null), true);
    }
  }

  /** Defines an exception class in a loader of its own. */
  static Class<?> define(String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    shorts(out, 0xcafe, 0xbabe, 0, 52, 10);
    for (String text : new String[] {name, "java/lang/Exception", "<init>", "()V", "Code"}) {
      out.write(1);
      out.writeUTF(text);
    }
    // Constants 6 to 9: the two classes, and the name and reference of the inherited constructor.
    out.write(new byte[] {7, 0, 1, 7, 0, 2, 12, 0, 3, 0, 4, 10, 0, 7, 0, 8});
    shorts(out, 0x21, 6, 7, 0, 0, 1); // public, no interfaces or fields, one method
    shorts(out, 1, 3, 4, 1, 5, 0, 17, 1, 1, 0, 5); // which has five bytes of code
    out.write(new byte[] {0x2a, (byte) 0xb7, 0, 9, (byte) 0xb1}); // super();
    shorts(out, 0, 0, 0);
    return new Loader().define(bytes.toByteArray());
  }

  private static void shorts(DataOutputStream out, int... values) throws IOException {
    for (int value : values) {
      out.writeShort(value);
    }
  }

  private static void waitOn(Object monitor, boolean really) throws InterruptedException {
    if (really) {
      synchronized (monitor) {
        monitor.wait(1);
      }
    }
  }
}
