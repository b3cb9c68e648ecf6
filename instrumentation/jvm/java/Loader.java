package vmpulse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The class loader of the rewriter and ASM, which hides them from the application. */
final class Loader extends ClassLoader {
  private final Map<String, byte[]> files = new HashMap<>();

  private Loader() {
    super(null);
  }

  /**
   * Initialises every class now, because an initialiser that overflows the stack is not retried.
   */
  static Class<?> load(byte[] jar) throws IOException, ClassNotFoundException {
    Loader loader = new Loader();
    byte[] buffer = new byte[8192];
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(jar))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (!entry.getName().endsWith(".class"))
          continue;
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int size = zip.read(buffer); size > 0; size = zip.read(buffer)) {
          file.write(buffer, 0, size);
        }
        loader.files.put(
            entry.getName().replace(".class", "").replace('/', '.'), file.toByteArray());
      }
    }
    for (String name : loader.files.keySet().toArray(new String[0])) {
      Class.forName(name, true, loader);
    }
    return loader.loadClass("vmpulse.Rewriter");
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] file = files.remove(name);
    if (file == null)
      throw new ClassNotFoundException(name);
    return defineClass(name, file, 0, file.length);
  }
}
