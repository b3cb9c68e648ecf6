package library;

import java.util.concurrent.Callable;

/** Takes the journal's monitor from outside its class, and then one that nobody wants. */
final class Archiver {
  private Archiver() {}

  private static final Object CONNECTION = new Object();

  static void archive(Journal journal, Callable<?> task) throws Exception {
    synchronized (journal.guard) {
      upload(task);
    }
  }

  private static void upload(Callable<?> task) throws Exception {
    synchronized (CONNECTION) {
      task.call();
    }
  }
}
