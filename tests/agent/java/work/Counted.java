package work;

import counted.Behaviour;
import counted.ControlFlow;
import counted.Operations;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import vmpulse.asm.Opcodes;

/** Runs the programs of the package counted, and prints their results. */
public final class Counted {
  private Counted() {}

  private static final Map<String, IntUnaryOperator> PROGRAMS = new LinkedHashMap<>();
  private static final List<Thread> THREADS = new ArrayList<>();
  private static final CountDownLatch END = new CountDownLatch(1);

  /** Hides the class path. With {@code isClosed} it also hides all but a few JDK classes. */
  static final class Isolated extends ClassLoader {
    private final boolean isClosed;

    Isolated(boolean isClosed) {
      super(null);
      this.isClosed = isClosed;
    }

    /** Leaves it to the JVM to find the name. */
    Class<?> define(byte[] file) {
      return defineClass(null, file, 0, file.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.matches(isClosed ? "java.*(Object|Operator|Throwable)" : "java\\..*")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  static IntUnaryOperator instanceOf(byte[] file, boolean isClosed) throws Exception {
    return (IntUnaryOperator) new Isolated(isClosed).define(file).getConstructor().newInstance();
  }

  /** Loads and initialises everything, since single steps miss what linking runs. */
  public static void load(int seed, int randomClasses) throws Exception {
    for (String file : new File(ControlFlow.class.getResource(".").toURI()).list()) {
      Class.forName("counted." + file.replace(".class", ""));
    }
    List<IntUnaryOperator> random = new ArrayList<>();
    for (int i = 0; i < randomClasses; i++) {
      Assembled type = new Assembled("Random" + i, i % 3 == 0 ? Opcodes.V1_5 : Opcodes.V1_8);
      random.add(instanceOf(type.atRandom(new Random(seed * 1000L + i)), false));
    }
    IntUnaryOperator scala =
        instanceOf(new Assembled("Scala", Opcodes.V1_8)
                       .method(Opcodes.ACC_STATIC, "locked", "(I)I", EdgeCases::scalaMonitor)
                       .calling("locked"),
            false);
    PROGRAMS.put("scala", rounds -> IntStream.range(0, rounds).map(scala).sum());
    PROGRAMS.put("control_flow", new ControlFlow());
    PROGRAMS.put("operations", new Operations());
    PROGRAMS.put("random", rounds -> {
      int sum = 0;
      for (int i = 0; i < rounds; i++) {
        for (IntUnaryOperator each : random) sum = 31 * sum + each.applyAsInt(i);
      }
      return sum;
    });
  }

  /** Starts single-stepping. It is defined in native/stepper.cc. */
  public static native void step();

  public static void run(String program, int rounds) {
    Threads.print("result", PROGRAMS.get(program).applyAsInt(rounds));
  }

  /** Starts threads that run a program repeatedly, and does not wait for them. */
  public static void start(String kind, int threads, int repeats, String program, int rounds)
      throws Exception {
    for (int i = 0; i < threads; i++) {
      THREADS.add(Threads.start(kind, () -> {
        for (int k = 0; k < repeats; k++) PROGRAMS.get(program).applyAsInt(rounds);
      }));
    }
  }

  public static void join() throws InterruptedException {
    for (Thread thread : THREADS) thread.join();
    THREADS.clear();
  }

  public static void oneAfterAnother(int threads, String program, int rounds) throws Exception {
    for (int i = 0; i < threads; i++) {
      start("platform", 1, 1, program, rounds);
      join();
    }
  }

  /** Starts threads whose ids collide in the table of Counters, and waits until each has run. */
  @SuppressWarnings("deprecation")
  public static void collide(int threads, String program, int rounds) throws Exception {
    CountDownLatch done = new CountDownLatch(threads);
    Runnable body = () -> {
      PROGRAMS.get(program).applyAsInt(rounds);
      done.countDown();
      try {
        END.await();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    };
    for (int started = 0; started < threads;) {
      Thread thread = new Thread(body);
      if (thread.getId() % 4096 != 4095)
        continue;
      thread.setDaemon(true);
      thread.start();
      started++;
    }
    done.await();
  }

  public static void copyEach() {
    Operations.copyEach(new Object[] {new boolean[9], new byte[9], new char[9], new short[9],
        new int[9], new long[9], new float[9], new double[9], new int[9][]});
  }

  public static void printStackTraces() {
    for (int kind = 0; kind < 4; kind++) {
      try {
        Behaviour.fail(kind);
      } catch (RuntimeException e) {
        e.printStackTrace(System.out);
      }
    }
  }

  /** Overflows the stack from a different depth each time, and so at a different instruction. */
  public static void overflow(int times) throws Exception {
    for (int i = 0; i < times; i++) {
      int depth = i;
      Thread thread = new Thread(null, () -> overflowBelow(depth), "small", 256 << 10);
      thread.start();
      thread.join();
    }
  }

  private static void overflowBelow(int depth) {
    if (depth > 0) {
      overflowBelow(depth - 1);
    } else {
      Threads.print("left", Behaviour.overflow());
    }
  }
}
