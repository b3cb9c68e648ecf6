#include "jvm/bytecode/planning/class_planner.h"

#include <functional>

#include "jvm/labels/names.h"

namespace vmpulse::jvm::bytecode {
namespace {

CellOffsets EndOf(CellOffsets first, const CounterLayout& layout) {
  return {first.common + static_cast<uint32_t>(layout.common.size()),
          first.rare + static_cast<uint32_t>(layout.rare.size())};
}

uint32_t BaseOf(Edit::Action action, CellOffsets first) {
  if (action == Edit::kCount || action == Edit::kCountSite) return first.common;
  if (action == Edit::kCatch || action == Edit::kCoverRest) return kFirstRareCell + first.rare;
  return 0;
}

void Encode(size_t method, const Plan& plan, CellOffsets first, std::vector<int32_t>& out) {
  for (const Edit& edit : plan.edits) {
    out.insert(out.end(),
               {static_cast<int32_t>(method), static_cast<int32_t>(edit.position), edit.action,
                edit.value + static_cast<int32_t>(BaseOf(edit.action, first)), edit.first_site,
                edit.site_count});
  }
}

}  // namespace

ClassPlan ClassPlanner::PlanClass(const ClassFile& type, std::string_view bytes) {
  const auto label = [&type](size_t i) {
    return MethodLabel(type.name(), type.methods()[i].name, type.methods()[i].descriptor);
  };
  const auto fits = [](CellOffsets end) {
    return end.common <= kFirstRareCell && end.rare <= kSlabCells - kFirstRareCell;
  };
  ClassPlan result;
  std::map<size_t, Plan> plans;
  CellOffsets size;
  for (size_t i = 0; i < type.methods().size() && fits(size); ++i) {
    if (type.methods()[i].code.empty()) continue;
    try {
      const Plan& plan = plans.emplace(i, MakePlan(type, type.methods()[i])).first->second;
      size = EndOf(size, plan.layout);
    } catch (const Skip& skip) {
      result.skipped.push_back({label(i), skip.reason()});
    }
  }
  result.counted = plans.size();
  const size_t hash = result.hash = std::hash<std::string_view>()(bytes);

  const std::lock_guard lock(mutex_);
  result.is_new = !first_by_hash_.contains(hash);
  if (result.is_new) {
    const CellOffsets end = {used_.common + size.common, used_.rare + size.rare};
    if (!fits(end)) throw Skip(SkipReason::kCapacity);
    first_by_hash_[hash] = std::exchange(used_, end);
  }
  CellOffsets next = first_by_hash_[hash];
  for (auto& [index, plan] : plans) {
    const CellOffsets first = std::exchange(next, EndOf(next, plan.layout));
    Encode(index, plan, first, result.edits);
    if (result.is_new) new_methods_.push_back({label(index), std::move(plan.layout), first});
  }
  return result;
}

std::pair<std::vector<CountedMethod>, CellOffsets> ClassPlanner::TakeNewMethods() {
  const std::lock_guard lock(mutex_);
  return {std::exchange(new_methods_, {}), used_};
}

}  // namespace vmpulse::jvm::bytecode
