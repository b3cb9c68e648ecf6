#include "jvm/bytecode/counting/method_series.h"

#include <vmpulse/catalog.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "format/catalog.h"

namespace vmpulse::jvm::bytecode {
namespace {

// A method's heat is its entries plus its backedges. These are the thresholds for the first and the
// last series of the second half. A method needs a share of the poll's total heat. It also needs an
// amount of heat over its life, so that the timers of an idle JVM do not use up the series.
constexpr double kFirstMinShare = 0.0005;
constexpr double kLastMinShare = 0.02;
constexpr double kFirstMinHeat = 1e3;
constexpr double kLastMinHeat = 1e6;

uint64_t Heat(const MethodEvents& events) { return events.entries + events.backedges; }

// `used` is the share of the series that methods already have.
bool IsHotEnough(const MethodSeries::State& method, double used, double total_heat) {
  if (used < 0.5) return true;
  const auto between = [used](double first, double last) {
    return first * std::pow(last / first, 2 * used - 1);
  };
  const auto heat = static_cast<double>(Heat(method.in_this_poll));
  return heat >= total_heat * between(kFirstMinShare, kLastMinShare) &&
         heat + static_cast<double>(method.overflow_heat) >= between(kFirstMinHeat, kLastMinHeat);
}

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
  MethodEvents& in_this_poll = entry.second.in_this_poll;
  if (in_this_poll == MethodEvents() && events != MethodEvents()) active_.push_back(&entry);
  Accumulate(in_this_poll, events);
}

void MethodSeries::Publish(size_t limit, bool is_last) {
  const auto heat_of = [](const Entry* entry) { return Heat(entry->second.in_this_poll); };
  double total_heat = 0;
  for (const Entry* entry : active_) total_heat += static_cast<double>(heat_of(entry));
  std::ranges::stable_sort(active_, std::greater(), heat_of);
  vmpulse_family_set_limit(vmpulse_declare(&catalog::vmpulse_method_events_total),
                           3 * (std::max(limit, admitted_) + 1));

  MethodEvents overflow;
  for (Entry* entry : std::exchange(active_, {})) {
    State& method = entry->second;
    const double used = static_cast<double>(admitted_) / static_cast<double>(limit);
    if (!method.has_series && admitted_ < limit &&
        ((is_last && method.overflow_heat == 0) || IsHotEnough(method, used, total_heat))) {
      method.has_series = true;
      ++admitted_;
    }
    const MethodEvents in_this_poll = std::exchange(method.in_this_poll, {});
    if (method.has_series) {
      Count(entry->first.c_str(), in_this_poll);
    } else {
      method.overflow_heat += Heat(in_this_poll);
      Accumulate(overflow, in_this_poll);
    }
  }
  Count(VMPULSE_OVERFLOW, overflow);
}

}  // namespace vmpulse::jvm::bytecode
