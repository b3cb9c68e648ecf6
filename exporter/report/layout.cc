#include <algorithm>
#include <set>
#include <utility>

#include "catalog/vocabulary.h"
#include "report/report.h"
#include "report/tables.h"
#include "segment/own_families.h"

namespace vmpulse::report {
namespace {

constexpr size_t kTopPairs = 20;

// Whether a label names a part of the program. Elsewhere, `site` is a kind of call.
bool IsDetail(std::string_view family, std::string_view label) {
  return label == "class" || label == "method" ||
         (label == "site" && family == catalog::vmpulse_contention_site_seconds_total.name);
}

// Adds up over those labels. A gauge has no such sum, and loses its series. False if it had none.
bool DropDetail(const std::string& name, Family& family) {
  const auto is_detail = [&name](std::string_view label) { return IsDetail(name, label); };
  if (std::erase_if(family.labels, is_detail) == 0) return false;
  const auto detailed = std::exchange(family.series, {});
  if (family.type == Type::kGauge || family.type == Type::kInfo) return true;
  for (const auto& [text, value] : detailed) {
    Labels labels = ParseLabels(text);
    std::erase_if(labels, [&](const auto& label) { return is_detail(label.first); });
    const auto [sum, is_new] = family.series.try_emplace(RenderLabels(labels), value);
    if (!is_new && !sum->second.Add(value, family.type)) {
      family.series.clear();
      break;
    }
  }
  return true;
}

bool DropDetail(Tally& tally) {
  bool had_detail = false;
  for (auto& [name, family] : tally.families) had_detail |= DropDetail(name, family);
  std::erase_if(tally.families, [](const auto& pair) { return pair.second.series.empty(); });
  return had_detail;
}

// Afterwards both have the same families, in the same shapes.
void AlignRuns(Tally& now, Tally& before) {
  const auto complete = [](Tally& tally, const Tally& other) {
    for (const auto& [name, family] : other.families) {
      tally.families.try_emplace(name,
                                 Family{family.type, family.help, family.labels, family.bounds});
    }
  };
  complete(now, before);
  complete(before, now);
  for (auto& [name, family] : before.families) {
    if (!Align(now.families.at(name), family)) now.LeaveOut(name, "its type has changed");
  }
  for (const std::string& note : before.notes) now.notes.insert("Before: " + note);
}

struct Section {
  std::string title;
  std::vector<std::string> families;
};

// The tally's families in the order of the reference. Those that it does not have come last.
std::vector<Section> Outline(const Tally& tally) {
  std::set<std::string> rest;
  for (const auto& [name, family] : tally.families) rest.insert(name);
  std::vector<Section> sections;
  const auto take = [&](const catalog::Line& line) {
    if (line.family == nullptr) {
      sections.push_back({line.area});
    } else if (rest.erase(line.family->name) > 0) {
      const std::string& name = sections.back().families.emplace_back(line.family->name);
      // The reference's title for these speaks of their names.
      if (name.starts_with("jvm_")) sections.back().title = "The JVM";
    }
  };
  std::ranges::for_each(catalog::kLines, take);
  std::ranges::for_each(vocabulary::kLines, take);
  take({"The library", nullptr});
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) take({nullptr, &spec});
  sections.push_back({"The VM's own", {rest.begin(), rest.end()}});
  std::erase_if(sections, [](const Section& section) { return section.families.empty(); });
  return sections;
}

// Each group's events together, and still the largest first.
void SortByGroup(Table& table) {
  std::ranges::stable_sort(table.rows, {}, [](const Row& row) {
    const auto group = row.labels.find("group");
    return group == row.labels.end() ? std::string_view() : std::string_view(group->second);
  });
}

}  // namespace

Report LayOut(Counts counts, bool detail) {
  Tally& tally = counts.tally;
  Tally& before = counts.before;
  Report report{counts.kind, counts.seconds, std::move(tally.members), std::move(before.members)};
  if (!detail) {
    for (Tally* each : {&tally, &before}) report.has_more_detail |= DropDetail(*each);
  }
  if (counts.kind == Kind::kComparison) AlignRuns(tally, before);

  for (const auto& [title, families] : Outline(tally)) {
    Area& area = report.areas.emplace_back(Area{title});
    for (const std::string& name : families) {
      const bool is_cut = !detail && name == catalog::vmpulse_opcode_pairs_total.name;
      const size_t limit = is_cut ? kTopPairs : SIZE_MAX;
      Table& table = area.tables.emplace_back(
          counts.kind == Kind::kComparison
              ? Comparison(name, before.families.at(name), tally.families.at(name), limit)
              : Statistics(name, tally, limit));
      if (name == catalog::vmpulse_events_total.name) SortByGroup(table);
    }
  }
  report.notes = std::move(tally.notes);
  return report;
}

}  // namespace vmpulse::report
