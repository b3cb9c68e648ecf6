// The instruction set, and a program in it.
#ifndef VMPULSE_EXAMPLES_VM_PROGRAM_H_
#define VMPULSE_EXAMPLES_VM_PROGRAM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace example {

enum class Operand { kNone, kInteger, kLocal, kGlobal, kLabel, kFunction, kClass, kField, kWord };

// X(name, mnemonic, operand, values popped, values pushed). A function's arguments are popped too.
#define EXAMPLE_OPCODES(X)                      \
  X(Push, "push", kInteger, 0, 1)               \
  X(Pop, "pop", kNone, 1, 0)                    \
  X(Dup, "dup", kNone, 1, 2)                    \
  X(Load, "load", kLocal, 0, 1)                 \
  X(Store, "store", kLocal, 1, 0)               \
  X(LoadGlobal, "load_global", kGlobal, 0, 1)   \
  X(StoreGlobal, "store_global", kGlobal, 1, 0) \
  X(Add, "add", kNone, 2, 1)                    \
  X(Sub, "sub", kNone, 2, 1)                    \
  X(Mul, "mul", kNone, 2, 1)                    \
  X(Less, "less", kNone, 2, 1)                  \
  X(Jump, "jump", kLabel, 0, 0)                 \
  X(JumpIf, "jump_if", kLabel, 1, 0)            \
  X(Call, "call", kFunction, 0, 1)              \
  X(Return, "return", kNone, 1, 0)              \
  X(New, "new", kClass, 0, 1)                   \
  X(Get, "get", kField, 1, 1)                   \
  X(Set, "set", kField, 2, 0)                   \
  X(Collect, "collect", kNone, 0, 0)            \
  X(Lock, "lock", kNone, 1, 0)                  \
  X(Unlock, "unlock", kNone, 1, 0)              \
  X(Spawn, "spawn", kFunction, 0, 0)            \
  X(Join, "join", kNone, 0, 0)                  \
  X(Sleep, "sleep", kNone, 1, 0)                \
  X(NewHandle, "new_handle", kWord, 1, 1)       \
  X(Resolve, "resolve", kNone, 1, 1)            \
  X(DeleteHandle, "delete_handle", kNone, 1, 0) \
  X(Print, "print", kNone, 1, 0)                \
  X(Say, "say", kWord, 0, 0)                    \
  X(Read, "read", kNone, 0, 0)

#define X(name, ...) k##name,
enum Opcode : uint32_t { EXAMPLE_OPCODES(X) };
#undef X

#define X(name, mnemonic, ...) mnemonic,
inline constexpr std::array kMnemonics = {EXAMPLE_OPCODES(X)};
#undef X

struct Signature {
  Operand operand;
  size_t pops;
  size_t pushes;
};

#define X(name, mnemonic, operand, pops, pushes) Signature{Operand::operand, pops, pushes},
inline constexpr std::array kSignatures = {EXAMPLE_OPCODES(X)};
#undef X

struct Instruction {
  Opcode opcode;
  uint32_t line;
  int32_t integer;  // a constant, or the distance of a jump
  uint16_t index;   // of a variable, function, class or word
  uint16_t field;
};

struct Function {
  uint32_t line;
  size_t parameters;
  size_t locals;      // parameters included
  size_t frame_size;  // the locals, and the most operands that it ever has
  std::vector<Instruction> code;
};

struct Class {
  std::string name;
  uint32_t fields;
};

struct Program {
  std::string path;
  std::vector<Function> functions;
  std::vector<Class> classes;
  std::vector<std::string> words;
  size_t globals = 0;
  size_t main = 0;
};

// What is wrong with a program's text. Line 0 stands for the whole file.
struct ProgramError {
  uint32_t line;
  std::string cause;
};

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_PROGRAM_H_
