package vmpulse;

import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import vmpulse.asm.ClassReader;
import vmpulse.asm.ClassVisitor;
import vmpulse.asm.ClassWriter;
import vmpulse.asm.MethodVisitor;
import vmpulse.asm.Opcodes;
import vmpulse.asm.commons.ClassRemapper;
import vmpulse.asm.commons.SimpleRemapper;

/** Applies the edits that the agent has planned to a class file. */
final class Rewriter extends ClassVisitor {
  static final String COUNTERS = "java/lang/VmpulseCounters";

  static {
    IntBuffer.wrap(new int[0]); // Initialises its classes now, while there is known to be memory.
  }

  private final IntBuffer edits;
  private int method = -1;
  private boolean hasFrames;

  private Rewriter(ClassWriter writer, int[] edits) {
    super(Opcodes.ASM9, writer);
    this.edits = IntBuffer.wrap(edits);
  }

  /** An edit is six numbers: its method's index, and the fields of Edit in planning/plan.h. */
  static byte[] rewrite(byte[] file, int[] edits) {
    ClassReader reader = new ClassReader(file);
    // To compute frames, ASM would have to load classes. So the existing ones are patched.
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Rewriter(writer, edits), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  /** Renames Counters, and the internal classes that it uses, for this version of the JDK. */
  static byte[] port(byte[] counters, int jdk) {
    String annotations = jdk == 8 ? "java/lang/invoke/" : "jdk/internal/vm/annotation/";
    Map<String, String> names = new HashMap<>();
    names.put("vmpulse/Counters", COUNTERS);
    names.put("vmpulse/Unsafe", jdk == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe");
    names.put("vmpulse/ForceInline", annotations + "ForceInline");
    names.put("vmpulse/DontInline", annotations + "DontInline");
    names.put(
        "vmpulse/Hidden", (jdk < 13 ? "java/lang/invoke/LambdaForm$" : annotations) + "Hidden");
    if (jdk >= 19) {
      names.put("java/lang/Thread.currentThread()Ljava/lang/Thread;", "currentCarrierThread");
    }
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(counters).accept(
        new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, names)), 0);
    return writer.toByteArray();
  }

  static Class<?> findCounters(ClassLoader loader) {
    try {
      return Class.forName("java.lang.VmpulseCounters", false, loader);
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      return null;
    }
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    hasFrames = (char) version >= Opcodes.V1_6;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    method++;
    boolean hasEdits = edits.hasRemaining() && edits.get(edits.position()) == method;
    return hasEdits ? new MethodEditor(writer, edits, method, hasFrames) : writer;
  }
}
