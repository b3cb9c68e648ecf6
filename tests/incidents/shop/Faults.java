package shop;

import java.util.concurrent.CountDownLatch;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** The incidents that stop threads, or keep them busy. */
final class Faults {
  private static final Object CUSTOMER = new Object();
  private static final Object SUPPLIER = new Object();
  private static final CountDownLatch BOTH_LOCKED = new CountDownLatch(2);

  /** Pins every carrier before JDK 24, and leaves the other virtual threads in the queue. */
  static void refreshRates() throws InterruptedException {
    CountDownLatch answer = new CountDownLatch(1);
    for (int i = 0; i < 20; i++) {
      new VirtualThreadTaskExecutor().execute(Shop.untilMended(() -> fetchRate(answer)));
    }
    try {
      Shop.hang();
    } finally {
      answer.countDown();
    }
  }

  private static void fetchRate(CountDownLatch answer) throws InterruptedException {
    synchronized (Thread.currentThread()) {
      answer.await();
    }
  }

  /** This incident cannot be mended. */
  static void settleAccounts() throws InterruptedException {
    Shop.start("refund", () -> transfer(SUPPLIER, CUSTOMER));
    transfer(CUSTOMER, SUPPLIER);
  }

  private static void transfer(Object from, Object to) throws InterruptedException {
    synchronized (from) {
      BOTH_LOCKED.countDown();
      BOTH_LOCKED.await();
      synchronized (to) {
        throw new IllegalStateException("There is no deadlock.");
      }
    }
  }

  /** Throws the same class as the healthy search page does. */
  static void retryCoupon() throws InterruptedException {
    while (true) {
      for (int i = 0; i < 50; i++) {
        try {
          Integer.parseInt("SPRING-SALE");
        } catch (NumberFormatException e) {
          // It is tried again.
        }
      }
      Thread.sleep(50);
    }
  }

  static void roundPrice() {
    for (long cents = 1; cents % 2 != 0 && !Thread.interrupted();) {
      cents += 2;
    }
  }
}
