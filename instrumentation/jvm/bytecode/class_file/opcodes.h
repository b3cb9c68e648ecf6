// The JVM's instruction set: chapter 6 of its specification.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_OPCODES_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_OPCODES_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace vmpulse::jvm::bytecode {

// clang-format off
inline constexpr std::array kMnemonics = {
    "nop", "aconst_null", "iconst_m1", "iconst_0", "iconst_1", "iconst_2", "iconst_3", "iconst_4",
    "iconst_5", "lconst_0", "lconst_1", "fconst_0", "fconst_1", "fconst_2", "dconst_0", "dconst_1",
    "bipush", "sipush", "ldc", "ldc_w", "ldc2_w", "iload", "lload", "fload", "dload", "aload",
    "iload_0", "iload_1", "iload_2", "iload_3", "lload_0", "lload_1", "lload_2", "lload_3",
    "fload_0", "fload_1", "fload_2", "fload_3", "dload_0", "dload_1", "dload_2", "dload_3",
    "aload_0", "aload_1", "aload_2", "aload_3", "iaload", "laload", "faload", "daload", "aaload",
    "baload", "caload", "saload", "istore", "lstore", "fstore", "dstore", "astore", "istore_0",
    "istore_1", "istore_2", "istore_3", "lstore_0", "lstore_1", "lstore_2", "lstore_3", "fstore_0",
    "fstore_1", "fstore_2", "fstore_3", "dstore_0", "dstore_1", "dstore_2", "dstore_3", "astore_0",
    "astore_1", "astore_2", "astore_3", "iastore", "lastore", "fastore", "dastore", "aastore",
    "bastore", "castore", "sastore", "pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1",
    "dup2_x2", "swap", "iadd", "ladd", "fadd", "dadd", "isub", "lsub", "fsub", "dsub", "imul",
    "lmul", "fmul", "dmul", "idiv", "ldiv", "fdiv", "ddiv", "irem", "lrem", "frem", "drem", "ineg",
    "lneg", "fneg", "dneg", "ishl", "lshl", "ishr", "lshr", "iushr", "lushr", "iand", "land", "ior",
    "lor", "ixor", "lxor", "iinc", "i2l", "i2f", "i2d", "l2i", "l2f", "l2d", "f2i", "f2l", "f2d",
    "d2i", "d2l", "d2f", "i2b", "i2c", "i2s", "lcmp", "fcmpl", "fcmpg", "dcmpl", "dcmpg", "ifeq",
    "ifne", "iflt", "ifge", "ifgt", "ifle", "if_icmpeq", "if_icmpne", "if_icmplt", "if_icmpge",
    "if_icmpgt", "if_icmple", "if_acmpeq", "if_acmpne", "goto", "jsr", "ret", "tableswitch",
    "lookupswitch", "ireturn", "lreturn", "freturn", "dreturn", "areturn", "return", "getstatic",
    "putstatic", "getfield", "putfield", "invokevirtual", "invokespecial", "invokestatic",
    "invokeinterface", "invokedynamic", "new", "newarray", "anewarray", "arraylength", "athrow",
    "checkcast", "instanceof", "monitorenter", "monitorexit", "wide", "multianewarray", "ifnull",
    "ifnonnull", "goto_w", "jsr_w"};
// clang-format on

// A pseudo-instruction before a method's first instruction, so that entering the method needs no
// special case.
inline constexpr uint8_t kEntry = kMnemonics.size();

consteval uint8_t operator""_op(const char* mnemonic, size_t size) {
  for (uint8_t opcode = 0; opcode < kEntry; ++opcode) {
    if (kMnemonics[opcode] == std::string_view(mnemonic, size)) return opcode;
  }
  throw std::invalid_argument(mnemonic);
}

constexpr bool IsWithin(uint8_t opcode, uint8_t first, uint8_t last) {
  return opcode >= first && opcode <= last;
}

constexpr bool IsReturn(uint8_t opcode) { return IsWithin(opcode, "ireturn"_op, "return"_op); }
constexpr bool IsSwitch(uint8_t opcode) {
  return opcode == "tableswitch"_op || opcode == "lookupswitch"_op;
}
constexpr bool IsSubroutineCall(uint8_t opcode) {
  return opcode == "jsr"_op || opcode == "jsr_w"_op;
}

constexpr bool CanEverThrow(uint8_t opcode) {
  return IsWithin(opcode, "ldc"_op, "ldc2_w"_op) || IsWithin(opcode, "iaload"_op, "saload"_op) ||
         IsWithin(opcode, "iastore"_op, "sastore"_op) || IsWithin(opcode, "idiv"_op, "ldiv"_op) ||
         IsWithin(opcode, "irem"_op, "lrem"_op) ||
         IsWithin(opcode, "getstatic"_op, "multianewarray"_op);
}

// These say whether an instruction loads or stores a local variable. `iinc` does both.
constexpr bool IsLoad(uint8_t opcode) {
  return IsWithin(opcode, "iload"_op, "aload_3"_op) || opcode == "iinc"_op || opcode == "ret"_op;
}
constexpr bool IsStore(uint8_t opcode) {
  return IsWithin(opcode, "istore"_op, "astore_3"_op) || opcode == "iinc"_op;
}

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_OPCODES_H_
