#include "summary/history.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "format/family_spec.h"
#include "summary/facts.h"

namespace vmpulse::summary {
namespace {

bool IsCounter(const Selection& selection) {
  return !segment::IsLevel(segment::TypeOf(*selection.family));
}

// The agent adds to these only at its polls, which may be further apart than the readings.
bool IsPolled(const vmpulse_family_spec& family, const Vm& vm) {
  if (!vm.HasAgent()) return false;
  if (&family == &vocabulary::vmpulse_process_cpu_seconds_total) {
    return std::ranges::count(vm.parts, &kProcSource, &Vm::Part::source) == 0;
  }
  return &family == &catalog::vmpulse_thread_pool_cpu_seconds_total ||
         &family == &catalog::vmpulse_opcode_executions_total ||
         &family == &catalog::vmpulse_method_events_total;
}

}  // namespace

Moment Moment::Now() {
  using Seconds = std::chrono::duration<double>;
  return {Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(),
          Seconds(std::chrono::system_clock::now().time_since_epoch()).count()};
}

History::History(Windows windows) : windows_(windows) {
  for (const Topic& topic : kTopics) {
    std::vector<Ranking>& rankings = rankings_.emplace_back();
    for (const Selection& selection : topic.from) {
      if (selection.family != nullptr) rankings.emplace_back(topic, selection, windows);
    }
  }
}

void History::Add(const VmView& view, Moment now) {
  facts_ = FactsOf(view, now.since_epoch);
  last_time_ = now.steady;
  last_poll_ = view.Sum({&vocabulary::vmpulse_agent_last_poll_timestamp_seconds});
  rate_times_.Add(now.steady, now.steady, windows_.rate);
  growth_times_.Add(now.steady, now.steady, windows_.growth);
  if (!first_poll_) first_poll_ = last_poll_;
  for (size_t i = 0; i < kFigures.size(); ++i) AddFigure(kFigures.at(i), view, figures_.at(i));
  for (std::vector<Ranking>& rankings : rankings_) {
    for (Ranking& ranking : rankings) {
      const bool is_stale = IsStale(ranking.family(), view);
      ranking.Add(is_stale ? VmView(*view.entry) : view, TimeOf(ranking.family(), view),
                  IsPolled(ranking.family(), view.entry->vm));
    }
  }
}

// What a hung agent polled last would pass for the present.
bool History::IsStale(const vmpulse_family_spec& family, const VmView& view) const {
  return facts_.IsInTrouble() && !facts_.IsDead() && IsPolled(family, view.entry->vm);
}

double History::TimeOf(const vmpulse_family_spec& family, const VmView& view) const {
  return IsPolled(family, view.entry->vm) ? last_poll_.value_or(0) : last_time_;
}

void History::AddFigure(const FigureSpec& spec, const VmView& view, FigureTrack& figure) const {
  const Selection* selection = nullptr;
  std::optional<double> sum;
  for (const Selection& candidate : spec.from) {
    selection = &candidate;
    sum = view.Sum(candidate);
    if (sum) break;
  }
  if (!sum && !spec.zero_if_probe.empty() && view.Runs(spec.zero_if_probe)) {
    selection = &spec.from.front();
    sum = 0;
  }
  if (!sum) selection = nullptr;
  if (std::exchange(figure.selection, selection) != selection) figure.track = figure.recent = {};

  std::optional<double> charted = sum;
  figure.last = sum;
  if (sum && IsCounter(*selection)) {
    const double time = TimeOf(*selection->family, view);
    figure.track.AddTotal(time, *sum, windows_.rate);
    figure.recent.AddTotal(time, *sum, 0);
    const bool is_stale = IsStale(*selection->family, view);
    figure.last = is_stale ? std::nullopt : figure.track.Rate();
    charted = is_stale ? std::nullopt : figure.recent.Rate();
  }
  figure.limit.reset();
  for (const Selection& limit : spec.limit) {
    if (!figure.limit) figure.limit = view.Sum(limit);
  }
  if (figure.limit <= 0) figure.limit.reset();
  if (facts_.IsDead()) return;  // Its history ends where it died.
  figure.values.push_back(charted);
  if (figure.values.size() > kMaxReadings) figure.values.pop_front();
}

Summary History::Summarise(size_t max_rows, bool wants_totals) const {
  Summary summary = facts_;
  const bool shows_totals = wants_totals || summary.IsDead();
  if (!shows_totals) {
    summary.rate_seconds = rate_times_.Change().value_or(0);
    summary.growth_seconds = growth_times_.Change().value_or(0);
  }

  for (size_t i = 0; i < kFigures.size(); ++i) {
    const FigureSpec& spec = kFigures.at(i);
    const auto& [selection, track, recent, last, limit, values] = figures_.at(i);
    if (selection == nullptr) continue;
    Figure figure{&spec, spec.unit, last, limit, {values.begin(), values.end()}};
    figure.is_estimate = (summary.has_agent && IsSampledByAgent(*selection->family)) ||
                         selection->family == &vocabulary::vmpulse_hotspot_last_gc_heap_used_bytes;
    if (shows_totals && IsCounter(*selection)) {
      figure.unit = TotalUnit(spec.unit);
      figure.value = track.last();
    } else {
      figure.is_notable = figure.value >= spec.notable;
    }
    summary.figures.push_back(std::move(figure));
  }

  for (const std::vector<Ranking>& rankings : rankings_) {
    for (const Ranking& ranking : rankings) {
      std::optional<Section> section = ranking.Rank(shows_totals, max_rows);
      if (!section) continue;
      summary.sections.push_back(*std::move(section));
      break;
    }
  }
  return summary;
}

bool History::AwaitsPoll() const {
  return facts_.health == Health::kUp && last_poll_ && last_poll_ == first_poll_;
}

}  // namespace vmpulse::summary
