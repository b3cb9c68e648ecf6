#include "jvm/bytecode/counting/method_series.h"

#include <vmpulse/catalog.h>

#include <algorithm>
#include <utility>

#include "format/catalog.h"

namespace vmpulse::jvm::bytecode {
namespace {

// A method's weight is its entries plus its backedges.
constexpr Admission kMethods{.first_come_share = 0.5, .least_amount = 200, .least_share = 0.0005};

void Accumulate(MethodEvents& sum, const MethodEvents& events) {
  sum.entries += events.entries;
  sum.exits += events.exits;
  sum.backedges += events.backedges;
}

void Count(const char* label, const MethodEvents& events) {
  const auto add = [label](vmpulse_method_point point, uint64_t amount) {
    if (amount != 0) vmpulse_add(vmpulse_method_events_total(label, point), amount);
  };
  add(VMPULSE_POINT_ENTRY, events.entries);
  add(VMPULSE_POINT_EXIT, events.exits);
  add(VMPULSE_POINT_BACKEDGE, events.backedges);
}

}  // namespace

void MethodSeries::Add(Entry& entry, const MethodEvents& events) {
  if (events == MethodEvents()) return;
  State& method = entry.second;
  if (!std::exchange(method.is_active, true)) active_.push_back(&entry);
  Accumulate(method.in_this_poll, events);
  const auto weight = static_cast<double>(events.entries + events.backedges);
  method.weight.in_this_poll += weight;
  weight_.in_this_poll += weight;
}

void MethodSeries::Publish(size_t limit, Seconds interval, bool is_last) {
  std::ranges::stable_sort(active_, std::greater(),
                           [](const Entry* entry) { return entry->second.weight.Sum(); });
  vmpulse_family_set_limit(vmpulse_declare(&catalog::vmpulse_method_events_total),
                           3 * (std::max(limit, admitted_) + 1));

  MethodEvents overflow;
  for (Entry* entry : std::exchange(active_, {})) {
    State& method = entry->second;
    if (!method.has_series && admitted_ < limit &&
        ((is_last && !method.was_in_overflow) ||
         kMethods.AdmitsRate(method.weight, weight_, interval, {admitted_, limit}))) {
      method.has_series = true;
      ++admitted_;
    }
    MethodEvents due = std::exchange(method.held_back, std::exchange(method.in_this_poll, {}));
    if (method.has_series || is_last || admitted_ >= limit) {
      Accumulate(due, std::exchange(method.held_back, {}));
    }
    if (method.has_series) {
      Count(entry->first.c_str(), due);
    } else if (due != MethodEvents()) {
      method.was_in_overflow = true;
      Accumulate(overflow, due);
    }
    method.is_active = method.held_back != MethodEvents();
    if (method.is_active) {
      active_.push_back(entry);
      method.weight.EndPoll(interval);
    } else {
      method.weight = {};
    }
  }
  Count(VMPULSE_OVERFLOW, overflow);
  weight_.EndPoll(interval);
}

}  // namespace vmpulse::jvm::bytecode
