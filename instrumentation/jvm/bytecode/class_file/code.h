// A method's instructions and its control flow.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_CODE_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_CODE_H_

#include <cstdint>
#include <vector>

#include "jvm/bytecode/class_file/class_file.h"
#include "jvm/bytecode/class_file/opcodes.h"

namespace vmpulse::jvm::bytecode {

struct Instruction {
  uint8_t opcode = kEntry;
  uint8_t action = kEntry;  // the opcode, or the one that `wide` modifies
  uint16_t operand = 0;     // a slot, an index into the constant pool, or the type of `newarray`
  bool falls_through = true;
  std::vector<uint32_t> targets;  // Where it can jump to, without duplicates.
  uint32_t offset = 0;            // Where in the method's bytes it starts.
};

// Jumps and handlers refer to instructions by their index. Instruction 0 is the pseudo-instruction
// kEntry.
struct Code {
  std::vector<Instruction> instructions;
  std::vector<Handler> handlers;

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(instructions.size()); }
  const Instruction& operator[](uint32_t index) const { return instructions[index]; }

  // Visits each instruction that can follow this one, unless it throws.
  template <typename Visit>
  void ForSuccessors(uint32_t index, Visit visit) const {
    for (const uint32_t target : instructions[index].targets) visit(target);
    if (instructions[index].falls_through) visit(index + 1);
  }
};

// Throws Skip.
Code Decode(const Method& method);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_CODE_H_
