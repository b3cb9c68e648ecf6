#include "summary/words.h"

#include <algorithm>
#include <cmath>

#include "base/enum_name.h"
#include "base/printable.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse::summary {

std::string RowText::Joined() const {
  return subject + (site.empty() ? "" : " → " + site) + (detail.empty() ? "" : " (" + detail + ")");
}

RowText TextOf(const Row& row) {
  Labels labels = row.labels;
  const auto take = [&labels](const char* name) {
    const auto label = labels.extract(name);
    return label ? Printable(label.mapped()) : "";
  };
  if (std::ranges::count(labels, VMPULSE_OVERFLOW, &Labels::value_type::second) > 0) {
    return {"all others"};
  }
  const bool is_of_runtime = take("scope") == "runtime";
  RowText text{take("caller"), take("site")};
  if (text.subject.empty()) std::swap(text.subject, text.site);
  if (text.subject.empty()) text.subject = take("library");
  for (const auto& [name, value] : labels) {
    std::string& place = text.subject.empty() ? text.subject : text.detail;
    place += (place.empty() ? "" : ", ") + Printable(value);
  }
  if (is_of_runtime) text.detail += ", caught in the JDK";
  if (text.subject.empty()) text.subject = "unspecified";
  return text;
}

std::string ValueText(const Section& section, const Row& row) {
  return row.value ? (section.is_estimate ? "~" : "") + Spell(*row.value, section.unit) : "new";
}

std::string TrendText(const Section& section, const Row& row) {
  if (row.share) return Spell(*row.share, Unit::kRatio);
  if (!row.change || std::abs(*row.change) < section.topic->notable) return "";
  return (*row.change > 0 ? "+" : "") + Spell(*row.change, section.unit);
}

std::string ValueText(const Figure& figure) {
  if (!figure.value) return "-";
  const std::string value = Spell(*figure.value, figure.unit);
  return figure.limit ? value + " of " + Spell(*figure.limit, figure.unit) : value;
}

std::string TitleOf(const Summary& summary) {
  return Printable(Describe({summary.name, summary.pid, summary.container_id.substr(0, 12)}));
}

std::string StateText(const Summary& summary) {
  std::string text(NameOf(kHealthNames, summary.health));
  if (summary.uptime) {
    text +=
        (summary.health == Health::kUp ? " " : ", running for ") + SpellDuration(*summary.uptime);
  }
  return text;
}

std::string LegendOf(const Summary& summary) {
  std::string text = "Counters are totals.";
  if (summary.rate_seconds) {
    const bool has_growth = std::ranges::any_of(summary.sections, [](const Section& section) {
      return section.topic->is_ranked_by_growth;
    });
    text =
        "Rates over " + Spell(*summary.rate_seconds, Unit::kSeconds) +
        (has_growth ? ", growth over " + SpellDuration(std::round(summary.growth_seconds)) : "") +
        ".";
  }
  return std::ranges::any_of(summary.sections, &Section::is_estimate)
             ? text + " ~ marks an estimate."
             : text;
}

}  // namespace vmpulse::summary
