package vmpulse;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import vmpulse.asm.AnnotationVisitor;
import vmpulse.asm.Handle;
import vmpulse.asm.Label;
import vmpulse.asm.MethodVisitor;
import vmpulse.asm.Opcodes;
import vmpulse.asm.TypePath;

/** Applies the edits of one method. bytecode/planning/growth.cc must know the size of each. */
final class MethodEditor extends MethodVisitor implements Opcodes {
  private static final int BEGIN = 0;
  private static final int SET_SITE = 1;
  private static final int COUNT = 2;
  private static final int COUNT_SITE = 3;
  private static final int CATCH = 4;
  private static final int COVER_REST = 5;
  private static final int COUNT_COPY = 6;

  private final IntBuffer edits;
  private final int method;
  private final boolean hasFrames;
  private int position = 1;
  private int site = -1;

  // These describe the next instruction.
  private Label label;
  private Object[] locals;
  private Object[] stack;
  private boolean isCopy;

  private final List<Label[]> ranges = new ArrayList<>();
  private final List<String> rangeTypes = new ArrayList<>();
  private final Map<Label, Set<String>> typesByHandler = new HashMap<>();
  private final Map<Object, Label> movedNews = new HashMap<>();
  private Label rest;
  private long restCells;

  MethodEditor(MethodVisitor writer, IntBuffer edits, int method, boolean hasFrames) {
    super(ASM9, writer);
    this.edits = edits;
    this.method = method;
    this.hasFrames = hasFrames;
  }

  /** Called before and after each instruction. */
  private void edit() {
    while (edits.hasRemaining() && edits.get(edits.position()) == method
        && edits.get(edits.position() + 1) == position) {
      int[] edit = new int[6];
      edits.get(edit);
      apply(edit[2], edit[3], (long) edit[3] << 32 | (long) edit[4] << 16 | edit[5]);
    }
    if (position++ % 2 == 1) {
      label = null;
      locals = null;
      isCopy = false;
    }
  }

  private void apply(int action, int value, long cellAndRange) {
    switch (action) {
      case BEGIN:
        site = value;
        break;
      case SET_SITE:
        push(value);
        mv.visitVarInsn(ISTORE, site);
        break;
      case COUNT:
        push(value);
        call("count", "(I)V");
        break;
      case COUNT_SITE:
        mv.visitVarInsn(ILOAD, site);
        push(value);
        call("count", "(II)V");
        break;
      case CATCH:
        countCatch(cellAndRange);
        break;
      case COVER_REST:
        rest = mark();
        restCells = cellAndRange;
        break;
      case COUNT_COPY:
        isCopy = true;
        break;
      default:
        throw new IllegalArgumentException();
    }
  }

  /**
   * If the count overflows the stack, a finally block must still run. And HotSpot compiles no
   * method whose handler could throw into itself, or past the release of a monitor.
   */
  private void countCatch(long cellAndRange) {
    Label failed = new Label();
    Label done = new Label();
    countSiteIn("caught", cellAndRange);
    Label end = mark();
    for (String type : typesByHandler.get(label)) mv.visitTryCatchBlock(label, end, failed, type);
    mv.visitJumpInsn(GOTO, done);
    mv.visitLabel(failed);
    writeFrame();
    mv.visitInsn(NOP);
    mv.visitLabel(done);
    writeFrame();
  }

  private void countSiteIn(String counter, long cellAndRange) {
    mv.visitVarInsn(ILOAD, site);
    mv.visitLdcInsn(cellAndRange);
    call(counter, "(IJ)V");
  }

  private void call(String name, String descriptor) {
    mv.visitMethodInsn(INVOKESTATIC, Rewriter.COUNTERS, name, descriptor, false);
  }

  private void push(int value) {
    if (value >= -1 && value <= 5) {
      mv.visitInsn(ICONST_0 + value);
    } else if (value == (short) value) {
      mv.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
    } else {
      mv.visitLdcInsn(value);
    }
  }

  private Label mark() {
    Label here = new Label();
    mv.visitLabel(here);
    return here;
  }

  @Override
  public void visitCode() {
    mv.visitCode();
    edit();
  }

  @Override
  public void visitLabel(Label next) {
    label = next;
    mv.visitLabel(next);
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] local, int stackCount, Object[] top) {
    List<Object> all = typesOf(local, localCount);
    int slots = 0;
    for (Object each : all) slots += each == LONG || each == DOUBLE ? 2 : 1;
    for (; slots <= site; slots++) all.add(slots == site ? INTEGER : TOP);
    locals = all.toArray();
    stack = typesOf(top, stackCount).toArray();
    writeFrame();
  }

  private void writeFrame() {
    if (locals != null)
      mv.visitFrame(F_NEW, locals.length, locals, stack.length, stack);
  }

  /** A frame refers to an uninitialised object by the label of its NEW, which an edit may move. */
  private List<Object> typesOf(Object[] types, int count) {
    List<Object> result = new ArrayList<>();
    for (int i = 0; i < count; i++)
      result.add(types[i] instanceof Label ? moved(types[i]) : types[i]);
    return result;
  }

  private Label moved(Object original) {
    movedNews.putIfAbsent(original, new Label());
    return movedNews.get(original);
  }

  /** The method's own handlers are written last, so that those of countCatch come before them. */
  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
    ranges.add(new Label[] {start, end, handler});
    rangeTypes.add(type);
    typesByHandler.putIfAbsent(handler, new LinkedHashSet<>());
    typesByHandler.get(handler).add(type);
  }

  /** These are dropped. They refer to handlers by index, and no program can read them. */
  @Override
  public AnnotationVisitor visitTryCatchAnnotation(
      int at, TypePath path, String type, boolean kept) {
    return null;
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    for (int i = 0; i < ranges.size(); i++) {
      mv.visitTryCatchBlock(
          ranges.get(i)[0], ranges.get(i)[1], ranges.get(i)[2], rangeTypes.get(i));
    }
    if (rest != null) {
      Label end = mark();
      mv.visitTryCatchBlock(rest, end, end, null);
      if (hasFrames)
        visitFrame(F_NEW, 0, null, 1, new Object[] {"java/lang/Throwable"});
      countSiteIn("unwinding", restCells);
      mv.visitInsn(ATHROW);
    }
    mv.visitMaxs(maxStack + 4, Math.max(maxLocals, site + 1));
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    edit();
    if (opcode == NEW && label != null)
      mv.visitLabel(moved(label));
    mv.visitTypeInsn(opcode, type);
    edit();
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String type, boolean onInterface) {
    edit();
    mv.visitMethodInsn(opcode, isCopy ? Rewriter.COUNTERS : owner, name, type, onInterface);
    edit();
  }

  @Override
  public void visitInsn(int opcode) {
    edit();
    mv.visitInsn(opcode);
    edit();
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    edit();
    mv.visitIntInsn(opcode, operand);
    edit();
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    edit();
    mv.visitVarInsn(opcode, slot);
    edit();
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String type) {
    edit();
    mv.visitFieldInsn(opcode, owner, name, type);
    edit();
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String type, Handle bootstrap, Object... arguments) {
    edit();
    mv.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
    edit();
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    edit();
    mv.visitJumpInsn(opcode, target);
    edit();
  }

  @Override
  public void visitLdcInsn(Object value) {
    edit();
    mv.visitLdcInsn(value);
    edit();
  }

  @Override
  public void visitIincInsn(int slot, int amount) {
    edit();
    mv.visitIincInsn(slot, amount);
    edit();
  }

  @Override
  public void visitTableSwitchInsn(int low, int high, Label otherwise, Label... targets) {
    edit();
    mv.visitTableSwitchInsn(low, high, otherwise, targets);
    edit();
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    edit();
    mv.visitLookupSwitchInsn(otherwise, keys, targets);
    edit();
  }

  @Override
  public void visitMultiANewArrayInsn(String type, int dimensions) {
    edit();
    mv.visitMultiANewArrayInsn(type, dimensions);
    edit();
  }
}
