package work;

import java.util.concurrent.ThreadFactory;

/** What the workloads need in order to start and steer threads. */
final class Threads {
  private Threads() {}

  interface Task {
    void run() throws Exception;
  }

  static boolean hasVirtual() {
    return Double.parseDouble(System.getProperty("java.specification.version")) >= 21;
  }

  /** The kind is "platform" or "virtual". An exception in the thread ends the JVM. */
  static Thread start(String kind, Task task) throws Exception {
    Thread thread = create(kind, () -> runOrHalt(task));
    thread.start();
    return thread;
  }

  static Thread create(String kind, Runnable body) {
    Thread thread = kind.equals("virtual") ? virtualFactory().newThread(body) : new Thread(body);
    thread.setDaemon(true);
    return thread;
  }

  static Thread start(Task task) throws Exception {
    return start("platform", task);
  }

  static void awaitState(Thread thread, Thread.State state) {
    while (thread.getState() != state) {
      Thread.yield();
    }
  }

  /** Prints a line that the tests read as a sample. */
  static void print(String name, double value) {
    System.out.println(name + " " + value);
  }

  private static ThreadFactory virtualFactory() {
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      Class<?> type = Class.forName("java.lang.Thread$Builder");
      return (ThreadFactory) type.getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private static void runOrHalt(Task task) {
    try {
      task.run();
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(3);
    }
  }
}
