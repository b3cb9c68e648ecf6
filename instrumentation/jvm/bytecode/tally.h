// Multiplies counters out into what they stand for.
#ifndef VMPULSE_JVM_BYTECODE_TALLY_H_
#define VMPULSE_JVM_BYTECODE_TALLY_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "jvm/bytecode/opcodes.h"
#include "jvm/bytecode/plan.h"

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
  std::array<uint64_t, kEffects> effects{};  // of the instructions that did not throw
  MethodEvents synchronized;

  // Each instruction that is begun follows another, or kEntry.
  [[nodiscard]] ByOpcode Begun() const;
};

// It is large: keep it off the stack.
class Tally {
 public:
  // Takes the values of the shape's counters.
  MethodEvents Add(const Shape& shape, std::span<const uint64_t> common,
                   std::span<const uint64_t> rare);

  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  void Add(const Counter& counter, uint64_t times);
  void Go(uint16_t from, uint16_t to, uint64_t times);
  void Follow(const Step& from, const Step& to, uint64_t times);

  Totals totals_;

  // Of the method at hand.
  std::span<const Step> steps_;
  std::vector<uint64_t> reached_;  // by step, the stretches known so far to include it
  MethodEvents events_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_TALLY_H_
