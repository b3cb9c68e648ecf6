#include "verifier.h"

#include <algorithm>
#include <optional>

namespace example {

size_t Verify(const Function& function, const Program& program) {
  std::vector<std::optional<size_t>> heights(function.code.size());  // before each instruction
  std::vector<size_t> pending;
  size_t highest = 0;

  const auto reach = [&](size_t target, size_t height, uint32_t line) {
    if (target == heights.size()) throw ProgramError{line, "the function ends without 'return'"};
    if (!heights[target]) {
      heights[target] = height;
      pending.push_back(target);
    } else if (heights[target] != height) {
      throw ProgramError{function.code[target].line,
                         "paths meet here with " + std::to_string(*heights[target]) + " and " +
                             std::to_string(height) + " values on the stack"};
    }
    highest = std::max(highest, height);
  };

  reach(0, 0, function.line);
  while (!pending.empty()) {
    const size_t at = pending.back();
    pending.pop_back();
    const Instruction& instruction = function.code[at];
    auto [operand, pops, pushes] = kSignatures[instruction.opcode];
    if (operand == Operand::kFunction) pops += program.functions[instruction.index].parameters;
    if (*heights[at] < pops) {
      throw ProgramError{instruction.line, "the stack has " + std::to_string(*heights[at]) +
                                               " of the " + std::to_string(pops) +
                                               " values that '" + kMnemonics[instruction.opcode] +
                                               "' takes"};
    }
    const size_t height = *heights[at] - pops + pushes;
    if (operand == Operand::kLabel) {
      reach(at + static_cast<size_t>(instruction.integer), height, instruction.line);
    }
    if (instruction.opcode != kJump && instruction.opcode != kReturn) {
      reach(at + 1, height, instruction.line);
    }
  }
  return highest;
}

}  // namespace example
