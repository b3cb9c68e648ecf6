#include "jvm/bytecode/planning/held_monitors.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kMaxSearchSteps = 1 << 24;

bool Has(const Code& code, uint8_t action) {
  return std::ranges::count(code.instructions, action, &Instruction::action) > 0;
}

}  // namespace

template <typename Visit>
bool HeldMonitors::ForHandlers(uint32_t index, Visit visit) const {
  return std::ranges::any_of(code_.handlers, [&](const Handler& handler) {
    if (index < handler.start || index >= handler.end) return false;
    visit(handler.target);
    return handler.catches_all;
  });
}

HeldMonitors::HeldMonitors(const Code& code) : code_(code), held_(code.size()) {
  if (!Has(code, "monitorenter"_op)) return;
  // Compilers before Java 1.4 release a monitor in a subroutine, which this analysis does not
  // follow.
  if (Has(code, "ret"_op)) throw Skip(SkipReason::kUnusualCode);
  if (code.size() * code.handlers.size() > kMaxSearchSteps) throw Skip(SkipReason::kSizeLimit);

  for (std::vector<std::pair<uint32_t, int>> open = {{0, 0}}; !open.empty();) {
    const uint32_t i = open.back().first;
    int held = open.back().second;
    open.pop_back();
    if (held_[i]) continue;
    held_[i] = held;
    const auto visit = [&](uint32_t next) {
      if (!held_[next]) open.emplace_back(next, held);
    };
    if (code[i].action == "monitorexit"_op) {
      --held;  // HotSpot assumes that it does not throw.
    } else if (CanEverThrow(code[i].action)) {
      ForHandlers(i, visit);
    }
    if (code[i].action == "monitorenter"_op) ++held;
    code.ForSuccessors(i, visit);
  }
}

bool HeldMonitors::AllowCallBefore(uint32_t index) const {
  if (!held_[index]) return true;
  // A call that is added at the start of a catch-all handler throws back into that handler.
  const auto is_here = [index](const Handler& h) { return h.target == index && h.catches_all; };
  return std::ranges::any_of(code_.handlers, is_here) || AllowCall(index, *held_[index]);
}

bool HeldMonitors::AllowCallAfterExit(uint32_t index) const {
  return code_[index].action == "monitorexit"_op && held_[index] &&
         AllowCall(index, *held_[index] - 1);
}

bool HeldMonitors::AllowCall(uint32_t index, int held) const {
  bool agrees = true;
  const bool is_caught = ForHandlers(
      index, [&](uint32_t handler) { agrees = agrees && held_[handler].value_or(held) == held; });
  return agrees && (is_caught || held == 0);
}

}  // namespace vmpulse::jvm::bytecode
