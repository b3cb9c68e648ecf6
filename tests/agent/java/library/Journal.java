package library;

import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Stands for a logger: code outside the application, with a lock that all its callers share. */
public final class Journal {
  private static final class Guard {}

  final Object guard = new Guard();
  private final Object buffer = new Object();
  private final Lock lock = new ReentrantLock();
  private final Lock bufferLock = new ReentrantLock();
  private final ReentrantReadWriteLock shared = new ReentrantReadWriteLock();

  /** The kind is "block", "foreign", "method", "lock" or "read". */
  public void write(String kind) {
    if (kind.equals("block") || kind.equals("foreign")) {
      writeInBlock();
    } else if (kind.equals("method")) {
      writeInMethod();
    } else if (kind.equals("lock")) {
      writeInLock();
    } else {
      writeExclusively();
    }
  }

  /** Runs the task with the lock of that kind held, and then with two others that nobody wants. */
  public void rotate(String kind, Callable<?> task) throws Exception {
    if (kind.equals("block")) {
      rotateInBlock(task);
    } else if (kind.equals("foreign")) {
      Archiver.archive(this, task);
    } else if (kind.equals("method")) {
      rotateInMethod(task);
    } else if (kind.equals("lock")) {
      rotateInLock(task);
    } else {
      rotateAsReader(task);
    }
  }

  private void writeInBlock() {
    synchronized (guard) {
      Thread.yield();
    }
  }

  private synchronized void writeInMethod() {
    Thread.yield();
  }

  private void writeInLock() {
    lock.lock();
    lock.unlock();
  }

  private void writeExclusively() {
    shared.writeLock().lock();
    shared.writeLock().unlock();
  }

  private void rotateInBlock(Callable<?> task) throws Exception {
    synchronized (guard) {
      flush(task);
    }
  }

  private synchronized void rotateInMethod(Callable<?> task) throws Exception {
    flush(task);
  }

  private void rotateInLock(Callable<?> task) throws Exception {
    lock.lock();
    try {
      flushInLock(task);
    } finally {
      lock.unlock();
    }
  }

  private void rotateAsReader(Callable<?> task) throws Exception {
    shared.readLock().lock();
    try {
      flushInLock(task);
    } finally {
      shared.readLock().unlock();
    }
  }

  private void flush(Callable<?> task) throws Exception {
    synchronized (buffer) {
      task.call();
    }
  }

  private void flushInLock(Callable<?> task) throws Exception {
    bufferLock.lock();
    try {
      task.call();
    } finally {
      bufferLock.unlock();
    }
  }
}
