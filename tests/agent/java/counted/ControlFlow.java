package counted;

import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Most kinds of control flow that javac emits, with exceptions from nearly every place. */
public final class ControlFlow implements IntUnaryOperator {
  private int field;
  private long wide;

  @Override
  public int applyAsInt(int rounds) {
    ControlFlow own = new ControlFlow();
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
      try {
        sum = 31 * sum + own.step(i % 14, i / 14);
      } catch (Stackless | ArithmeticException e) {
        sum += 3;
      } catch (RuntimeException e) {
        sum += 5;
      } finally {
        sum ^= own.field;
      }
    }
    return sum;
  }

  @SuppressWarnings("fallthrough")
  private int step(int kind, int n) {
    switch (kind) {
      case 0:
        return 100 / (n % 3) + (new int[4][n % 2])[n % 5][0];
      case 1:
        return ((String) (n % 2 == 0 ? "text" : (Object) n)).length();
      case 2:
        return fieldOf(n % 3 == 0 ? null : this);
      case 3:
        return new Child(n).value;
      case 4:
        return new Child(n % 2 == 0 ? new Base(n % 3) : null, n).value;
      case 5:
        return locked(n % 5 == 0 ? null : new Object(), n);
      case 6:
        leaveEarly(n % 4 == 0 ? null : this, n);
        return 1 + lockedMethod(n);
      case 7:
        return resources(n);
      case 8:
        return 1 + descend(n % 6, n);
      case 9:
        return loops(n);
      case 10:
        return ((IntSupplier) () -> check(n % 4) + field).getAsInt();
      case 11:
        return arrays(n);
      case 12:
        field += 1000;
        // Falls through.
      default:
        return words(n % 3 == 0 ? "Aa" : n % 3 == 1 ? "BB" : null) + new Inner().twice();
    }
  }

  private static int check(int n) {
    if (n == 0)
      throw new Stackless();
    return n;
  }

  private static int fieldOf(ControlFlow other) {
    other.wide += 2;
    return other.field;
  }

  private int locked(Object lock, int n) {
    synchronized (lock) {
      for (int i = 0; i < n % 4; i++) {
        synchronized (this) {
          if (i == 2)
            break;
          try {
            field += check(n % 3);
          } catch (Stackless e) {
            if (n % 2 == 0)
              throw e;
          }
        }
      }
      Thread.yield();
      return 7 / (n % 7);
    }
  }

  /** The return splits the range of the outer handler, inside the monitor. */
  private void leaveEarly(Object lock, int n) {
    try {
      synchronized (lock) {
        if (n % 3 == 0)
          return;
        field++;
      }
    } catch (RuntimeException e) {
      field--;
    }
  }

  private synchronized int lockedMethod(int n) {
    return check(n % 2) > 0 && n % 3 != 0 ? 1 : 2;
  }

  private static int resources(int n) {
    try (Base first = new Base(n % 5); Base second = new Base(n % 7)) {
      return check(n % 3) + first.value + second.value;
    }
  }

  private static int descend(int depth, int n) {
    if (depth == 0)
      return check(n % 4);
    try {
      return 1 + descend(depth - 1, n);
    } finally {
      if (depth == 3)
        check(n % 5);
    }
  }

  private static int loops(int n) {
    do {
      n += 3;
    } while (n % 4 != 0);
    int sum = 0;
  outer:
    for (int i = 0; i < 4; i++) {
      for (int k = 0;; k++) {
        if (k > i)
          continue outer;
        if (n % 9 == i + k)
          break outer;
        if (k % 2 == 0)
          sum += 300;
      }
    }
    return sum + (int) (n * 0.5f) + (int) (long) (n * 1.5);
  }

  private static int arrays(int n) {
    Object[] objects = n % 2 == 0 ? new String[2] : new Object[2];
    long[] numbers = new long[n % 5 - 1];
    System.arraycopy(numbers, 0, numbers, 1, n % 3);
    objects[n % 3] = numbers;
    return objects[0] instanceof long[] ? 1 : 0;
  }

  private static int words(String word) {
    switch (word) {
      case "Aa":
        return 1;
      case "BB":
        return 2;
      default:
        return 3;
    }
  }

  private final class Inner {
    int twice() {
      return 2 * field;
    }
  }

  private static class Base implements AutoCloseable {
    final int value;

    Base(int n) {
      value = check(n);
    }

    @Override
    public void close() {
      check(value % 4);
    }
  }

  private static final class Child extends Base {
    Child(int n) {
      super(n % 2 == 0 ? 6 / (n % 4) : n % 3);
      try {
        check(n % 5);
      } catch (Stackless e) {
        check(n % 10);
      }
    }

    Child(Base other, int n) {
      this(other.value + n);
      for (int i = 0; i < n % 3; i++) new Base(n % 8).close();
    }
  }

  @SuppressWarnings("serial")
  private static final class Stackless extends RuntimeException {
    Stackless() {
      super(null, null, false, false);
    }
  }
}
