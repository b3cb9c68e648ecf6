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
  const bool is_of_runtime = take("scope") == "runtime";
  if (std::ranges::count(labels, VMPULSE_OVERFLOW, &Labels::value_type::second) > 0) {
    return {"all others", "", is_of_runtime ? "caught in the JDK" : ""};
  }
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

std::string NumberText(const Figure& figure) {
  if (!figure.value) return "-";
  return (figure.is_estimate && *figure.value != 0 ? "~" : "") + Spell(*figure.value, figure.unit);
}

std::string ValueText(const Figure& figure) {
  return NumberText(figure) + (figure.limit ? " of " + Spell(*figure.limit, figure.unit) : "");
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
  const auto is_about_growth = [](const Section& section) {
    return section.topic->is_ranked_by_growth;
  };
  const auto seconds = [](double time) { return Spell(time, Unit::kSeconds); };
  std::string text = summary.rate_seconds ? "Rates need a second reading." : "Counters are totals.";
  if (summary.rate_seconds > 0) {
    const bool differs = summary.growth_seconds != summary.rate_seconds &&
                         std::ranges::any_of(summary.sections, is_about_growth);
    text = "Over the last " + seconds(summary.rate_seconds.value_or(0)) +
           (differs ? "; growth over " + seconds(summary.growth_seconds) : "") + ".";
  }
  const bool has_estimate = std::ranges::any_of(summary.sections, &Section::is_estimate) ||
                            std::ranges::any_of(summary.figures, [](const Figure& figure) {
                              return NumberText(figure).starts_with('~');
                            });
  return has_estimate ? text + " ~ is an estimate." : text;
}

}  // namespace vmpulse::summary
