#include "summary/ranking.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "format/family_spec.h"

namespace vmpulse::summary {
namespace {

// Such a row stands for many parts of the program, or for none of them.
bool IsVague(const Labels& labels) {
  return std::ranges::any_of(labels, [](const auto& label) {
    return label.second == VMPULSE_OVERFLOW ||
           (label.first == "scope" && label.second == "runtime");
  });
}

}  // namespace

// A counter whose unit is no rate, such as that of errors, is shown as it stands.
bool Ranking::IsRate() const {
  return !segment::IsLevel(segment::TypeOf(family())) && topic_->unit != Unit::kCount;
}

void Ranking::Add(const VmView& view, double time) {
  is_from_agent_ = view.entry->vm.HasAgent();
  const bool had_series = !entries_.empty();
  for (auto& [text, entry] : entries_) entry.is_present = false;
  view.ForEach(*selection_, [&](LabelsView labels, double number) {
    auto found = entries_.find(labels.text());
    if (found == entries_.end()) {
      found = entries_.emplace(labels.text(), Entry{labels.ToMap()}).first;
      found->second.is_late = IsRate() ? last_time_.has_value() : had_series;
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

Row Ranking::RowOf(const Entry& entry, bool shows_totals) const {
  Row row{.value = IsRate() && !shows_totals ? entry.track.Rate() : entry.track.last()};
  if (topic_->is_ranked_by_growth) {
    row.change = shows_totals ? std::nullopt : entry.track.Change();
    row.is_notable = row.change >= topic_->notable;
  } else {
    row.is_notable = row.value >= topic_->notable && !(IsRate() && shows_totals);
  }
  row.is_notable = row.is_notable && !IsVague(entry.labels);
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
    const bool is_new = !row.value && entry.is_late && entry.track.last() > 0;
    if (is_large || is_new || row.is_notable) rows.emplace_back(row, &entry);
  }
  if (rows.empty()) return std::nullopt;

  // A new series has counted its total in a few seconds, so that stands in for its rate.
  std::ranges::stable_sort(rows, std::greater(), [this](const auto& pair) {
    const auto& [row, entry] = pair;
    const double growth =
        topic_->is_ranked_by_growth && row.is_notable ? row.change.value_or(0) : 0;
    return std::tuple(!IsVague(entry->labels), growth,
                      row.value.value_or(entry->track.last() / Windows().rate));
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
