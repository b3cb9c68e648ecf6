#include "jvm/bytecode/method_series.h"

#include <vmpulse/catalog.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "format/catalog.h"

namespace vmpulse::jvm::bytecode {
namespace {

// What the first and the last series of the second half take: a share of the poll's heat, and so
// that an idle JVM's timers do not use them up, an amount of it over the method's life.
constexpr double kFirstShare = 0.0005;
constexpr double kLastShare = 0.02;
constexpr double kFirstHeat = 1e3;
constexpr double kLastHeat = 1e6;

uint64_t Heat(const MethodEvents& events) { return events.entries + events.backedges; }

// `used` is the share of the series that is taken.
bool HasEarnedSeries(const MethodSeries::State& method, double used, double heat_of_poll) {
  if (used < 0.5) return true;
  const auto between = [used](double first, double last) {
    return first * std::pow(last / first, 2 * used - 1);
  };
  const auto heat = static_cast<double>(Heat(method.news));
  return heat >= heat_of_poll * between(kFirstShare, kLastShare) &&
         heat + static_cast<double>(method.past_heat) >= between(kFirstHeat, kLastHeat);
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
  MethodEvents& news = entry.second.news;
  if (news == MethodEvents() && events != MethodEvents()) active_.push_back(&entry);
  Accumulate(news, events);
}

void MethodSeries::Publish(size_t limit, bool is_last) {
  const auto heat_of = [](const Entry* entry) { return Heat(entry->second.news); };
  double heat_of_poll = 0;
  for (const Entry* entry : active_) heat_of_poll += static_cast<double>(heat_of(entry));
  std::ranges::stable_sort(active_, std::greater(), heat_of);
  vmpulse_family_set_limit(vmpulse_declare(&catalog::vmpulse_method_events_total),
                           3 * (std::max(limit, admitted_) + 1));

  MethodEvents overflow;
  for (Entry* entry : std::exchange(active_, {})) {
    State& method = entry->second;
    const double used = static_cast<double>(admitted_) / static_cast<double>(limit);
    if (!method.has_series && admitted_ < limit &&
        ((is_last && method.past_heat == 0) || HasEarnedSeries(method, used, heat_of_poll))) {
      method.has_series = true;
      ++admitted_;
    }
    const MethodEvents news = std::exchange(method.news, {});
    if (method.has_series) {
      Count(entry->first.c_str(), news);
    } else {
      method.past_heat += Heat(news);
      Accumulate(overflow, news);
    }
  }
  Count(VMPULSE_OVERFLOW, overflow);
}

}  // namespace vmpulse::jvm::bytecode
