#include "jvm/bytecode/tally.h"

#include <algorithm>

namespace vmpulse::jvm::bytecode {

MethodEvents Tally::Add(const Shape& shape, std::span<const uint64_t> common,
                        std::span<const uint64_t> rare) {
  const auto is_zero = [](uint64_t value) { return value == 0; };
  if (std::ranges::all_of(common, is_zero) && std::ranges::all_of(rare, is_zero)) return {};
  steps_ = shape.steps;
  reached_.assign(steps_.size(), 0);
  events_ = {};
  for (size_t i = 0; i < common.size(); ++i) Add(shape.common[i], common[i]);
  for (size_t i = 0; i < rare.size(); ++i) Add(shape.rare[i], rare[i]);

  for (auto i = static_cast<uint16_t>(steps_.size()); i-- > 0;) {
    const uint64_t times = reached_[i];
    if (times == 0) continue;
    Begin(i, times);
    const uint16_t before = steps_[i].link;
    if (before == kNowhere) continue;
    Follow(before, i, times);
    if (steps_[before].role != Step::kCut) reached_[before] += times;
  }

  if (shape.exits_on_entry) events_.exits = events_.entries;
  if (shape.is_synchronized) {
    totals_.synchronized.entries += events_.entries;
    totals_.synchronized.exits += events_.exits;
  }
  return events_;
}

void Tally::Add(const Counter& counter, uint64_t times) {
  if (times == 0 || counter.kind == Counter::kUnused) return;
  const Step& from = steps_[counter.from];
  if (counter.kind == Counter::kReach || from.role != Step::kCut) reached_[counter.from] += times;

  if (counter.kind == Counter::kGo) {
    Follow(counter.from, counter.to, times);
    for (uint16_t i = counter.to; i != kNowhere && steps_[i].role == Step::kPassed;
         i = steps_[i].link) {
      Begin(i, times);
      if (steps_[i].link != kNowhere) Follow(i, steps_[i].link, times);
    }
  } else if (counter.kind == Counter::kThrow && counter.to == kNowhere) {
    events_.exits += times;
  } else if (counter.kind == Counter::kThrow) {
    totals_.pairs[from.opcode][steps_[counter.to].opcode] += times;
  }
}

void Tally::Begin(uint16_t index, uint64_t times) {
  const Step& step = steps_[index];
  totals_.begun[step.opcode] += times;
  if (IsLoad(step.action)) totals_.loads[step.operand] += times;
  if (IsStore(step.action)) totals_.stores[step.operand] += times;
  if (step.action == kEntry) events_.entries += times;
  if (IsReturn(step.action)) events_.exits += times;
}

void Tally::Follow(uint16_t from, uint16_t to, uint64_t times) {
  const Step& step = steps_[from];
  totals_.pairs[step.opcode][steps_[to].opcode] += times;
  totals_.completed[step.opcode] += times;
  if (step.action == "newarray"_op) totals_.primitive_arrays[step.operand] += times;
  if (to <= from && !IsSubroutineCall(step.action) && step.action != "ret"_op) {
    events_.backedges += times;
  }
}

}  // namespace vmpulse::jvm::bytecode
