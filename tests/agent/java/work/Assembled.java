package work;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import vmpulse.asm.ClassWriter;
import vmpulse.asm.Label;
import vmpulse.asm.MethodVisitor;
import vmpulse.asm.Opcodes;

/** Classes that javac would never make. Each is an IntUnaryOperator in the package counted. */
final class Assembled implements Opcodes {
  private static final String OBJECT = "java/lang/Object";
  private static final int METHODS = 12;
  private static final int BLOCKS = 14;
  private static final int GOTO_W = 200;
  private static final String[] CAUGHT = {
      null, "java/lang/ArithmeticException", "java/lang/RuntimeException"};

  // Variables of the random methods.
  private static final int STATE = 0;
  private static final int FUEL = 1;
  private static final int ARRAY = 2;
  private static final int RETURN_ADDRESS = 3;

  private final String name;
  private final int version;
  private final ClassWriter writer;
  private final Set<Label> targets = new HashSet<>();
  private MethodVisitor code;

  Assembled(String simpleName, int version) {
    this.name = "counted/" + simpleName;
    this.version = version;
    writer =
        new ClassWriter(version < V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
    writer.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, OBJECT,
        new String[] {"java/util/function/IntUnaryOperator"});
    method(ACC_PUBLIC, "<init>", "()V", m -> {
      m.visitVarInsn(ALOAD, 0);
      m.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
      m.visitInsn(RETURN);
    });
  }

  Assembled method(int access, String method, String descriptor, Consumer<MethodVisitor> body) {
    code = writer.visitMethod(access, method, descriptor, null, null);
    code.visitCode();
    body.accept(code);
    code.visitMaxs(0, 0);
    return this;
  }

  /** Its operator passes the argument through these static methods, of which any may throw. */
  byte[] calling(String... methods) {
    method(ACC_PUBLIC, "applyAsInt", "(I)I", m -> {
      for (String method : methods) {
        Label start = mark();
        m.visitVarInsn(ILOAD, 1);
        m.visitMethodInsn(INVOKESTATIC, name, method, "(I)I", false);
        m.visitVarInsn(ISTORE, 1);
        m.visitInsn(ACONST_NULL);
        Label handler = mark();
        m.visitInsn(POP);
        m.visitIincInsn(1, 1);
        m.visitTryCatchBlock(start, handler, handler, null);
      }
      m.visitVarInsn(ILOAD, 1);
      m.visitInsn(IRETURN);
    });
    return writer.toByteArray();
  }

  /** Blocks that jump and throw to each other at random. A counter, FUEL, bounds backward jumps. */
  byte[] atRandom(Random random) {
    String[] methods = new String[METHODS];
    for (int i = 0; i < METHODS; i++) {
      int index = i;
      methods[i] = "m" + i;
      method(ACC_STATIC, methods[i], "(I)I", m -> randomBody(random, index));
    }
    return calling(methods);
  }

  private void randomBody(Random random, int index) {
    Label[] blocks = new Label[BLOCKS + 1];
    Label[] handlers = new Label[BLOCKS];
    for (int i = 0; i <= BLOCKS; i++) blocks[i] = new Label();
    for (int i = random.nextInt(5); i > 0; i--) {
      int first = random.nextInt(BLOCKS);
      int handler = random.nextInt(BLOCKS);
      if (handlers[handler] == null)
        handlers[handler] = new Label();
      code.visitTryCatchBlock(blocks[first], blocks[first + 1 + random.nextInt(BLOCKS - first)],
          handlers[handler], CAUGHT[random.nextInt(CAUGHT.length)]);
    }
    Label subroutine = new Label();
    code.visitIntInsn(BIPUSH, 6);
    code.visitInsn(DUP);
    code.visitVarInsn(ISTORE, FUEL);
    code.visitIntInsn(NEWARRAY, T_INT);
    code.visitVarInsn(ASTORE, ARRAY);
    for (int i = 0; i < BLOCKS; i++) {
      if (handlers[i] != null) {
        if (random.nextInt(4) == 0) {
          code.visitInsn(ACONST_NULL);
        } else {
          code.visitJumpInsn(GOTO, blocks[i]);
        }
        code.visitLabel(handlers[i]);
        code.visitInsn(POP);
        burnFuel(IFLE, blocks[BLOCKS]);
      }
      code.visitLabel(blocks[i]);
      code.visitInsn(NOP);
      for (int k = random.nextInt(3); k > 0; k--) randomWork(random, index, subroutine);
      // ASM can leave a handler over code that it finds dead, and the class is then invalid.
      Label next = new Label();
      if (!targets.contains(blocks[i + 1]) || i + 1 < BLOCKS && handlers[i + 1] != null) {
        draw(3);
        code.visitJumpInsn(IFEQ, next);
      }
      randomEnd(random, blocks, i);
      code.visitLabel(next);
    }
    code.visitLabel(blocks[BLOCKS]);
    returnState();
    if (version < V1_6) {
      code.visitLabel(subroutine);
      code.visitVarInsn(ASTORE, RETURN_ADDRESS);
      code.visitIincInsn(STATE, 1000);
      code.visitVarInsn(RET, RETURN_ADDRESS);
    }
  }

  private void randomWork(Random random, int index, Label subroutine) {
    switch (random.nextInt(6)) {
      case 0:
        code.visitInsn(ICONST_5);
        draw(3);
        code.visitInsn(IDIV);
        code.visitVarInsn(ISTORE, random.nextInt(4) == 0 ? 300 : 4);
        break;
      case 1:
        code.visitVarInsn(ALOAD, ARRAY);
        draw(7);
        code.visitInsn(IALOAD);
        code.visitInsn(POP);
        break;
      case 2:
        if (index < 3)
          break;
        code.visitVarInsn(ILOAD, STATE);
        code.visitMethodInsn(INVOKESTATIC, name, "m" + random.nextInt(3), "(I)I", false);
        code.visitVarInsn(ISTORE, STATE);
        break;
      case 3: // A join while an object is not yet initialised.
        Label join = new Label();
        code.visitTypeInsn(NEW, OBJECT);
        draw(1);
        code.visitJumpInsn(IFEQ, join);
        code.visitIincInsn(STATE, 7);
        code.visitLabel(join);
        code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        break;
      case 4:
        if (version < V1_6)
          code.visitJumpInsn(JSR, subroutine);
        break;
      default:
        code.visitIincInsn(STATE, 3);
    }
  }

  private void randomEnd(Random random, Label[] blocks, int block) {
    Label[] ahead = new Label[4];
    for (int i = 0; i < 4; i++) {
      ahead[i] = blocks[block + 1 + random.nextInt(Math.min(4, BLOCKS - block))];
    }
    int kind = random.nextInt(16);
    if (kind < 5) {
      draw(1);
      code.visitJumpInsn(IFNE, ahead[0]);
      targets.add(ahead[0]);
    } else if (kind < 7) {
      burnFuel(IFGT, blocks[random.nextInt(block + 1)]);
    } else if (kind < 9) {
      code.visitJumpInsn(kind == 7 ? GOTO : GOTO_W, ahead[0]);
    } else if (kind == 9) {
      draw(3);
      code.visitTableSwitchInsn(0, 2, ahead[0], ahead[1], ahead[2], ahead[3]);
    } else if (kind == 10) {
      draw(3);
      code.visitLookupSwitchInsn(ahead[0], new int[] {1, 3}, new Label[] {ahead[1], ahead[2]});
    } else if (kind == 11 && block > 4) {
      returnState();
    } else if (kind == 12 && block > 4) {
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ATHROW);
    }
  }

  /** Pushes a new random number, from 0 to the mask. */
  private void draw(int mask) {
    code.visitVarInsn(ILOAD, STATE);
    code.visitLdcInsn(1103515245);
    code.visitInsn(IMUL);
    code.visitIntInsn(SIPUSH, 12345);
    code.visitInsn(IADD);
    code.visitInsn(DUP);
    code.visitVarInsn(ISTORE, STATE);
    code.visitIntInsn(BIPUSH, 20);
    code.visitInsn(IUSHR);
    code.visitIntInsn(BIPUSH, mask);
    code.visitInsn(IAND);
  }

  private void burnFuel(int jump, Label target) {
    code.visitIincInsn(FUEL, -1);
    code.visitVarInsn(ILOAD, FUEL);
    code.visitJumpInsn(jump, target);
  }

  private void returnState() {
    code.visitVarInsn(ILOAD, STATE);
    code.visitInsn(IRETURN);
  }

  private Label mark() {
    Label here = new Label();
    code.visitLabel(here);
    return here;
  }
}
