#include "jvm/bytecode/counting/counter_decoder.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace vmpulse::jvm::bytecode {
namespace {

// The one `wide` instruction that jumps is `ret`.
bool IsOfSubroutine(uint8_t jump) {
  return IsSubroutineCall(jump) || jump == "ret"_op || jump == "wide"_op;
}

}  // namespace

Totals::ByOpcode Totals::Executions() const {
  ByOpcode sums{};
  for (const ByOpcode& row : pairs) std::ranges::transform(sums, row, sums.begin(), std::plus());
  return sums;
}

MethodEvents CounterDecoder::Add(const CounterLayout& layout, std::span<const uint64_t> common,
                                 std::span<const uint64_t> rare) {
  const auto is_zero = [](uint64_t value) { return value == 0; };
  if (std::ranges::all_of(common, is_zero) && std::ranges::all_of(rare, is_zero)) return {};
  steps_ = layout.steps;
  // The steps have left the CPU's caches since the last poll, and the counters visit them out of
  // order.
  for (size_t i = 0; i < steps_.size(); i += 64 / sizeof(Step)) __builtin_prefetch(&steps_[i]);
  reached_.assign(steps_.size(), 0);
  events_ = {};
  const auto add = [this](const std::vector<Counter>& counters, std::span<const uint64_t> values) {
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] != 0 && counters[i].kind != Counter::kUnused) Add(counters[i], values[i]);
    }
  };
  add(layout.common, common);
  add(layout.rare, rare);

  // Follows the paths backwards, from their ends to their heads.
  for (size_t i = steps_.size() - 1; i > 0; --i) {
    const uint64_t times = reached_[i];
    const uint16_t before = steps_[i].link;
    if (times == 0 || before == kNowhere) continue;
    Follow(before, i, times);
    if (steps_[before].role != Step::kCut) reached_[before] += times;
  }

  events_.entries = reached_[0];
  if (layout.exits_on_entry) events_.exits = events_.entries;
  if (layout.is_synchronized) {
    totals_.synchronized.entries += events_.entries;
    totals_.synchronized.exits += events_.exits;
  }
  return events_;
}

void CounterDecoder::Add(const Counter& counter, uint64_t times) {
  const Step& from = steps_[counter.from];
  if (counter.kind == Counter::kReach || from.role != Step::kCut) reached_[counter.from] += times;

  if (counter.kind == Counter::kEdge) {
    FollowEdge(counter.from, counter.to, times);
  } else if (counter.to != kNowhere) {
    totals_.pairs[from.opcode][steps_[counter.to].opcode] += times;
    if (counter.to != counter.from + 1)
      totals_.jumps[from.opcode][steps_[counter.to].opcode] += times;
  } else if (from.role != Step::kCut) {
    events_.exits += times;
  }
}

// Counts the edge, and then the folded steps that follow it.
void CounterDecoder::FollowEdge(uint16_t from, uint16_t to, uint64_t times) {
  while (to != kNowhere) {
    Follow(from, to, times);
    if (to <= from && !IsOfSubroutine(steps_[from].opcode)) events_.backedges += times;
    if (steps_[to].role != Step::kFolded) return;
    from = std::exchange(to, steps_[to].link);
  }
  events_.exits += times;
}

void CounterDecoder::Follow(size_t from, size_t to, uint64_t times) {
  const Step& first = steps_[from];
  totals_.pairs[first.opcode][steps_[to].opcode] += times;
  if (to != from + 1) totals_.jumps[first.opcode][steps_[to].opcode] += times;
  totals_.effects[first.effect] += times;
}

}  // namespace vmpulse::jvm::bytecode
