// Turns the values of path counters into counts of instructions, pairs and method events.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_COUNTER_DECODER_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_COUNTER_DECODER_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "jvm/bytecode/class_file/opcodes.h"
#include "jvm/bytecode/planning/plan.h"

namespace vmpulse::jvm::bytecode {

struct MethodEvents {
  uint64_t entries = 0;
  uint64_t exits = 0;
  uint64_t backedges = 0;
  bool operator==(const MethodEvents&) const = default;
};

struct Totals {
  using ByOpcode = std::array<uint64_t, kEntry + 1>;

  std::array<ByOpcode, kEntry + 1> pairs{};
  // The part of `pairs` in which the second instruction is not the next one in the code.
  std::array<ByOpcode, kEntry + 1> jumps{};
  std::array<uint64_t, kEffects> effects{};  // Counts instructions that did not throw.
  MethodEvents synchronized;

  // Returns how often each opcode began to execute. It is the sum of its pairs, because every
  // instruction follows another one or kEntry.
  [[nodiscard]] ByOpcode Executions() const;
};

// An object of this class is too large for the stack.
class CounterDecoder {
 public:
  // Adds the values of one method's counters to the totals, and returns that method's events.
  MethodEvents Add(const CounterLayout& layout, std::span<const uint64_t> common,
                   std::span<const uint64_t> rare);

  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  void Add(const Counter& counter, uint64_t times);
  void FollowEdge(uint16_t from, uint16_t to, uint64_t times);
  void Follow(size_t from, size_t to, uint64_t times);

  Totals totals_;

  // These belong to the method that is being decoded.
  std::span<const Step> steps_;
  std::vector<uint64_t> reached_;  // For each step, how many paths are known to include it.
  MethodEvents events_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_COUNTER_DECODER_H_
