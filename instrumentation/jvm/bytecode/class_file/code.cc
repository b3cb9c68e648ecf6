#include "jvm/bytecode/class_file/code.h"

#include <algorithm>

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kMaxSubroutineEdges = 1 << 16;

bool IsShortJump(uint8_t opcode) {
  return IsWithin(opcode, "ifeq"_op, "jsr"_op) || IsWithin(opcode, "ifnull"_op, "ifnonnull"_op);
}

bool FallsThrough(uint8_t opcode) {
  return !IsWithin(opcode, "goto"_op, "return"_op) && opcode != "athrow"_op &&
         !IsWithin(opcode, "goto_w"_op, "jsr_w"_op);
}

bool HasSlotOperand(uint8_t opcode) {
  return IsWithin(opcode, "iload"_op, "aload"_op) || IsWithin(opcode, "istore"_op, "astore"_op) ||
         opcode == "iinc"_op || opcode == "ret"_op;
}

bool HasTwoByteOperand(uint8_t opcode) {
  return opcode == "sipush"_op || IsWithin(opcode, "ldc_w"_op, "ldc2_w"_op) ||
         IsWithin(opcode, "getstatic"_op, "new"_op) || opcode == "anewarray"_op ||
         IsWithin(opcode, "checkcast"_op, "instanceof"_op) || opcode == "multianewarray"_op;
}

// Reads the operands of a jump or a switch, and returns its relative offsets, each once.
std::vector<int32_t> ReadJumps(uint8_t opcode, ByteReader& reader) {
  if (IsShortJump(opcode)) return {reader.S2()};
  if (IsWithin(opcode, "goto_w"_op, "jsr_w"_op)) return {reader.S4()};
  if (!IsSwitch(opcode)) return {};
  reader.Take(-reader.offset() % 4);
  std::vector<int32_t> distances = {reader.S4()};
  const bool is_table = opcode == "tableswitch"_op;
  const int64_t first = reader.S4();
  for (int64_t left = is_table ? reader.S4() - first + 1 : first; left > 0; --left) {
    if (!is_table) reader.S4();
    distances.push_back(reader.S4());
  }
  std::ranges::sort(distances);
  distances.erase(std::ranges::unique(distances).begin(), distances.end());
  return distances;
}

uint16_t ReadOperand(uint8_t action, bool is_wide, ByteReader& reader) {
  if (IsWithin(action, "iload_0"_op, "aload_3"_op)) return (action - "iload_0"_op) & 3;
  if (IsWithin(action, "istore_0"_op, "astore_3"_op)) return (action - "istore_0"_op) & 3;
  uint16_t operand = 0;
  if (is_wide || HasTwoByteOperand(action)) {
    operand = reader.U2();
  } else if (HasSlotOperand(action) || action == "bipush"_op || action == "ldc"_op ||
             action == "newarray"_op) {
    operand = reader.U1();
  }
  if (action == "iinc"_op) reader.Take(is_wide ? 2 : 1);
  if (IsWithin(action, "invokeinterface"_op, "invokedynamic"_op)) reader.Take(2);
  if (action == "multianewarray"_op) reader.Take(1);
  return operand;
}

// The targets of the result are byte offsets. Decode turns them into indices.
Instruction ReadInstruction(ByteReader& reader) {
  const auto offset = static_cast<uint32_t>(reader.offset());
  const uint8_t opcode = reader.U1();
  const bool is_wide = opcode == "wide"_op;
  const uint8_t action = is_wide ? reader.U1() : opcode;
  Require(is_wide ? HasSlotOperand(action) : action < kEntry);
  Instruction instruction{opcode, action, ReadOperand(action, is_wide, reader),
                          FallsThrough(action)};
  instruction.offset = offset;
  for (const int32_t distance : ReadJumps(action, reader)) {
    instruction.targets.push_back(offset + static_cast<uint32_t>(distance));
  }
  return instruction;
}

// Every `ret` is assumed to be able to return to the instruction after every `jsr`.
void ConnectSubroutines(Code& code) {
  std::vector<uint32_t> returns;
  for (uint32_t i = 1; i + 1 < code.size(); ++i) {
    if (IsSubroutineCall(code[i].action)) returns.push_back(i + 1);
  }
  size_t edges = 0;
  for (Instruction& instruction : code.instructions) {
    if (instruction.action != "ret"_op) continue;
    edges += returns.size();
    if (edges > kMaxSubroutineEdges) throw Skip(SkipReason::kSizeLimit);
    instruction.targets = returns;
  }
}

}  // namespace

Code Decode(const Method& method) {
  Code code{{Instruction()}, method.handlers};
  std::vector<uint32_t> index_at(method.code.size() + 1);
  for (ByteReader reader(method.code); !reader.is_at_end();) {
    index_at[reader.offset()] = code.size();
    code.instructions.push_back(ReadInstruction(reader));
  }
  index_at.back() = code.size();
  Require(!code.instructions.back().falls_through);

  const auto to_index = [&](uint32_t& place, bool may_be_end = false) {
    Require(place < method.code.size() + (may_be_end ? 1 : 0) && index_at[place] != 0);
    place = index_at[place];
  };
  for (Instruction& instruction : code.instructions) {
    for (uint32_t& target : instruction.targets) to_index(target);
  }
  for (Handler& handler : code.handlers) {
    to_index(handler.start);
    to_index(handler.end, true);
    to_index(handler.target);
    Require(handler.start < handler.end);
  }
  ConnectSubroutines(code);
  return code;
}

}  // namespace vmpulse::jvm::bytecode
