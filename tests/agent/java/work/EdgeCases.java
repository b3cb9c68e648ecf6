package work;

import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.Adler32;
import vmpulse.asm.Label;
import vmpulse.asm.MethodVisitor;
import vmpulse.asm.Opcodes;

/** Classes at and past the limits of bytecode counting. */
public final class EdgeCases implements Opcodes {
  private EdgeCases() {}

  private static IntUnaryOperator[] many;

  /** Takes 4 bytes for each division, and 2 more. */
  private static Consumer<MethodVisitor> divisions(int count) {
    return m -> {
      for (int i = 0; i < count; i++) {
        m.visitVarInsn(ILOAD, 0);
        m.visitInsn(ICONST_1);
        m.visitInsn(IDIV);
        m.visitVarInsn(ISTORE, 0);
      }
      m.visitVarInsn(ILOAD, 0);
      m.visitInsn(IRETURN);
    };
  }

  /** Its first jump will no longer fit in two bytes. */
  private static void farJump(MethodVisitor m) {
    Label end = new Label();
    m.visitVarInsn(ILOAD, 0);
    m.visitJumpInsn(IFEQ, end);
    divisions(5000).accept(m);
    m.visitLabel(end);
    m.visitInsn(ICONST_0);
    m.visitInsn(IRETURN);
  }

  /** It branches while it holds a monitor, and has no handler to release that. */
  private static void bareMonitor(MethodVisitor m) {
    Label join = new Label();
    m.visitLdcInsn("lock");
    m.visitInsn(DUP);
    m.visitInsn(MONITORENTER);
    m.visitVarInsn(ILOAD, 0);
    m.visitJumpInsn(IFEQ, join);
    m.visitIincInsn(0, 1);
    m.visitLabel(join);
    m.visitInsn(MONITOREXIT);
    divisions(0).accept(m);
  }

  /** As scalac emits it: the branches join after the handler's range, and before the release. */
  static void scalaMonitor(MethodVisitor m) {
    Label start = new Label();
    Label join = new Label();
    Label handler = new Label();
    m.visitTryCatchBlock(start, join, handler, null);
    m.visitLdcInsn("lock");
    m.visitInsn(DUP);
    m.visitVarInsn(ASTORE, 1);
    m.visitInsn(MONITORENTER);
    m.visitLabel(start);
    m.visitVarInsn(ILOAD, 0);
    m.visitJumpInsn(IFEQ, join);
    m.visitIntInsn(BIPUSH, 100);
    m.visitVarInsn(ILOAD, 0);
    m.visitInsn(ICONST_3);
    m.visitInsn(IREM);
    m.visitInsn(IDIV);
    m.visitVarInsn(ISTORE, 0);
    m.visitLabel(join);
    m.visitVarInsn(ALOAD, 1);
    m.visitInsn(MONITOREXIT);
    divisions(1).accept(m);
    m.visitLabel(handler);
    m.visitVarInsn(ALOAD, 1);
    m.visitInsn(MONITOREXIT);
    m.visitInsn(ATHROW);
  }

  /** As javac emitted it before 1.4, except that there is no handler. */
  private static void subroutineMonitor(MethodVisitor m) {
    Label release = new Label();
    m.visitLdcInsn("lock");
    m.visitInsn(DUP);
    m.visitVarInsn(ASTORE, 1);
    m.visitInsn(MONITORENTER);
    m.visitJumpInsn(JSR, release);
    divisions(0).accept(m);
    m.visitLabel(release);
    m.visitVarInsn(ASTORE, 2);
    m.visitVarInsn(ALOAD, 1);
    m.visitInsn(MONITOREXIT);
    m.visitVarInsn(RET, 2);
  }

  public static void limits() throws Exception {
    byte[] file = new Assembled("Limits", V1_8)
                      .method(ACC_STATIC, "small", "(I)I", divisions(900))
                      .method(ACC_STATIC, "compiled", "(I)I", divisions(1990))
                      .method(ACC_STATIC, "far", "(I)I", EdgeCases::farJump)
                      .method(ACC_STATIC, "huge", "(I)I", divisions(16_000))
                      .method(ACC_STATIC, "bare", "(I)I", EdgeCases::bareMonitor)
                      .method(ACC_PROTECTED, "finalize", "()V", m -> m.visitInsn(RETURN))
                      .calling("small", "compiled", "far", "huge", "bare");
    Threads.print("limits", Counted.instanceOf(file, false).applyAsInt(1));
    Threads.print(
        "closed", Counted.instanceOf(new Assembled("Closed", V1_8).calling(), true).applyAsInt(7));

    byte[] old = new Assembled("Old", V1_2)
                     .method(ACC_STATIC, "locked", "(I)I", EdgeCases::subroutineMonitor)
                     .calling("locked");
    Counted.instanceOf(old, false).applyAsInt(1);

    byte[] future = new Assembled("Future", V1_8).calling();
    future[7] = 120;
    try {
      Counted.instanceOf(future, false);
    } catch (UnsupportedClassVersionError expected) {
      Threads.print("future", 1);
    }
  }

  public static void checksum() {
    new Adler32().update(1);
  }

  /** Loads one class in that many loaders, and runs each once. */
  public static void again(int times) throws Exception {
    byte[] file = new Assembled("Again", V1_8).calling();
    for (int i = 0; i < times; i++) Counted.instanceOf(file, false).applyAsInt(i);
  }

  /** Classes Many0 and on, each with that many methods beside its operator. */
  public static void makeMany(int classes, int methods) throws Exception {
    String[] names = IntStream.range(0, methods).mapToObj(i -> "m" + i).toArray(String[] ::new);
    many = new IntUnaryOperator[classes];
    for (int i = 0; i < classes; i++) {
      Assembled type = new Assembled("Many" + i, V1_8);
      for (String name : names) type.method(ACC_STATIC, name, "(I)I", divisions(1));
      many[i] = Counted.instanceOf(type.calling(names), false);
    }
  }

  public static void runMany(int first, int end, int times) {
    for (int i = first; i < end; i++) {
      for (int k = 0; k < times; k++) many[i].applyAsInt(k);
    }
  }
}
