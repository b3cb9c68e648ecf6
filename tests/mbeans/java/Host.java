import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs the commands on its input, and prints "<done>" after each. A command is a line of words with
 * tabs between them: a class, one of its static methods, and the method's arguments.
 */
public final class Host {
  private Host() {}

  public static void main(String[] arguments) {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try {
      for (String line; (line = input.readLine()) != null;) {
        String[] words = line.split("\t", -1);
        call(Class.forName(words[0]), words[1], Arrays.copyOfRange(words, 2, words.length));
        System.out.println("<done>");
      }
    } catch (Throwable error) {
      error.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }

  /** Runs the main method of the class that the first word names, on a thread of its own. */
  public static void start(String[] words) throws Exception {
    Class<?> program = Class.forName(words[0]);
    new Thread(() -> {
      try {
        call(program, "main", Arrays.copyOfRange(words, 1, words.length));
      } catch (ReflectiveOperationException error) {
        error.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    }).start();
  }

  /**
   * Takes the folder of Collector's class, the folder of its jars, and then its arguments. It needs
   * a class loader of its own, because jmx_exporter's agent has classes of the same names.
   */
  public static void startCollector(String[] words) throws Exception {
    List<URL> path = new ArrayList<>(List.of(new File(words[0]).toURI().toURL()));
    for (File jar : new File(words[1]).listFiles()) path.add(jar.toURI().toURL());
    var loader = new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    call(loader.loadClass("Collector"), "main", Arrays.copyOfRange(words, 2, words.length));
  }

  public static void setProperty(String[] words) {
    System.setProperty(words[0], words[1]);
  }

  private static void call(Class<?> owner, String method, String[] words)
      throws ReflectiveOperationException {
    owner.getMethod(method, String[].class).invoke(null, (Object) words);
  }
}
