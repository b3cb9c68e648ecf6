#include "summary/ranking.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "format/family_spec.h"

namespace vmpulse::summary {
namespace {

bool IsOverflow(const Labels& labels) {
  return std::ranges::count(labels, VMPULSE_OVERFLOW, &Labels::value_type::second) > 0;
}

// The runtime's own exceptions are not the program's fault.
bool MayBeNotable(const Labels& labels) {
  const auto scope = labels.find("scope");
  return !IsOverflow(labels) && (scope == labels.end() || scope->second != "runtime");
}

}  // namespace

// A counter whose unit is no rate, such as that of errors, is shown as it stands.
bool Ranking::IsRate() const {
  return !segment::IsLevel(segment::TypeOf(family())) && topic_->unit != Unit::kCount;
}

void Ranking::Add(const VmView& view, double time, bool is_polled) {
  is_from_agent_ = view.entry->vm.HasAgent();
  const bool had_series = !entries_.empty();
  for (auto& [text, entry] : entries_) entry.is_present = false;
  view.ForEach(*selection_, [&](LabelsView labels, double number) {
    auto found = entries_.find(labels.text());
    if (found == entries_.end()) {
      found = entries_.emplace(labels.text(), Entry{labels.ToMap()}).first;
      // A gauge's or a poll's first series may only be the first that the agent has looked at.
      if (IsRate() && !is_polled ? last_time_.has_value() : had_series)
        found->second.appeared = time;
      // Only the agent's series can begin with what was counted earlier.
      if (last_time_ && IsRate() && !is_from_agent_) {
        found->second.track.AddTotal(*last_time_, 0, windows_.rate);
      }
    }
    Entry& entry = found->second;
    entry.is_present = true;
    if (IsRate()) {
      entry.track.AddTotal(time, number, windows_.rate);
    } else {
      entry.track.Add(time, number, windows_.growth);
    }
  });
  std::erase_if(entries_, [](const auto& pair) { return !pair.second.is_present; });
  last_time_ = time;
}

// A new series has counted its total within two of the agent's polls, so that stands in for its
// rate.
double Ranking::SizeOf(const Entry& entry, const Row& row) {
  constexpr double kTwoPolls = 10;
  return row.value.value_or(entry.appeared ? entry.track.last() / kTwoPolls : 0);
}

// It is not known what a new series had before, but it was too little for a series.
double Ranking::GrowthOf(const Entry& entry, const Row& row) const {
  if (!topic_->is_ranked_by_growth) return 0;
  const bool is_new = entry.appeared && last_time_ < *entry.appeared + windows_.growth;
  const double growth =
      is_new && row.value >= topic_->least ? entry.track.last() : row.change.value_or(0);
  return growth >= topic_->notable ? growth : 0;
}

Row Ranking::RowOf(const Entry& entry, bool shows_totals) const {
  Row row{.value = IsRate() && !shows_totals ? entry.track.Rate() : entry.track.last()};
  if (topic_->is_ranked_by_growth) {
    row.change = shows_totals ? std::nullopt : entry.track.Change();
    row.is_notable = !shows_totals && GrowthOf(entry, row) > 0;
  } else {
    row.is_notable = SizeOf(entry, row) >= topic_->notable && !(IsRate() && shows_totals);
  }
  row.is_notable = row.is_notable && MayBeNotable(entry.labels);
  return row;
}

std::optional<Section> Ranking::Rank(bool shows_totals, size_t max_rows) const {
  const bool is_total = IsRate() && shows_totals;
  std::vector<std::pair<Row, const Entry*>> rows;
  double sum = 0;
  for (const auto& [text, entry] : entries_) {
    const Row row = RowOf(entry, shows_totals);
    sum += row.value.value_or(0);
    const bool is_large = row.value > 0 && (is_total || row.value >= topic_->least);
    const bool is_new = !row.value && SizeOf(entry, row) > 0;
    if (is_large || is_new || row.is_notable) rows.emplace_back(row, &entry);
  }
  if (rows.empty()) return std::nullopt;

  std::ranges::stable_sort(rows, std::greater(), [this](const auto& pair) {
    const auto& [row, entry] = pair;
    return std::tuple(!IsOverflow(entry->labels), row.is_notable,
                      row.is_notable ? GrowthOf(*entry, row) : 0, SizeOf(*entry, row));
  });
  rows.resize(std::min(rows.size(), max_rows));

  Section section{topic_, is_total ? TotalUnit(topic_->unit) : topic_->unit,
                  is_from_agent_ && IsSampledByAgent(family())};
  for (auto& [row, entry] : rows) {
    row.labels = entry->labels;
    row.labels.erase(std::string(selection_->label));
    if (topic_->has_shares && row.value) row.share = *row.value / sum;
    section.rows.push_back(std::move(row));
  }
  return section;
}

}  // namespace vmpulse::summary
