#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/text.h"
#include "format/family_spec.h"
#include "format/own_families.h"
#include "format/vocabulary.h"
#include "report/opcodes.h"
#include "report/report.h"
#include "report/tables.h"

namespace vmpulse::report {
namespace {

constexpr size_t kTopRows = 20;
constexpr std::string_view kMethodEvents = catalog::vmpulse_method_events_total.name;

// Whether a label names a part of the program. A `site` with a fixed list of values is a kind of
// call instead.
bool IsDetail(const vmpulse_family_spec& family, std::string_view label) {
  if (label != "site") return label == "class" || label == "method" || label == "caller";
  return std::ranges::any_of(segment::LabelsOf(family), [label](const vmpulse_label& declared) {
    return declared.name == label && declared.value_count == 0;
  });
}

// Sums a family over the labels that name a part of the program. A gauge cannot be summed, and
// loses its series. Returns false if the family has no such label.
bool DropDetail(const std::string& name, FamilySum& family) {
  const vmpulse_family_spec* spec = catalog::Find(name);
  if (spec == nullptr || name == kMethodEvents) return false;
  const auto is_detail = [spec](std::string_view label) { return IsDetail(*spec, label); };
  if (std::erase_if(family.labels, is_detail) == 0) return false;
  const auto detailed = std::exchange(family.series, {});
  if (family.type == Type::kGauge || family.type == Type::kInfo) return true;
  const auto without_detail = [&is_detail](Labels labels) {
    std::erase_if(labels, [&](const auto& label) { return is_detail(label.first); });
    return labels;
  };
  for (const auto& [labels, value] : detailed) {
    const auto [sum, is_new] = family.series.try_emplace(without_detail(labels), value);
    if (!is_new && !sum->second.Add(value, family.type)) {
      family.series.clear();
      break;
    }
  }
  std::set<Labels> out_of_range;
  for (const Labels& labels : std::exchange(family.out_of_range, {})) {
    out_of_range.insert(without_detail(labels));
  }
  family.MarkOutOfRange(out_of_range);
  return true;
}

bool DropDetail(VmSum& sum) {
  bool had_detail = false;
  for (auto& [name, family] : sum.families) had_detail |= DropDetail(name, family);
  return had_detail;
}

// Afterwards both have the same families, in the same shapes.
void AlignRuns(VmSum& now, VmSum& before) {
  const auto complete = [](VmSum& sum, const VmSum& other) {
    for (const auto& [name, family] : other.families) {
      sum.families.try_emplace(name,
                               FamilySum{family.type, family.help, family.labels, family.bounds});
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

// Orders the families as docs/metrics.md does. Those that are not documented there come last.
std::vector<Section> Outline(const VmSum& sum, const config::Filter& filter) {
  std::set<std::string> rest;
  for (const auto& [name, family] : sum.families) {
    if (filter.Accepts(name)) rest.insert(name);
  }
  std::vector<Section> sections;
  const auto take = [&](const catalog::Line& line) {
    if (line.area != nullptr) {
      sections.push_back({line.area});
    } else if (rest.erase(line.family->name) > 0) {
      const std::string& name = sections.back().families.emplace_back(line.family->name);
      // The documented title of this area suits a list of names, but not a report.
      if (name.starts_with("jvm_")) sections.back().title = "The JVM";
    }
  };
  std::ranges::for_each(catalog::kLines, take);
  std::ranges::for_each(vocabulary::kLines, take);
  take({"The library", nullptr});
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) take({nullptr, &spec});
  sections.push_back({"The VM's own", {rest.begin(), rest.end()}});
  std::erase_if(sections, [](const Section& section) { return section.families.empty(); });
  for (auto& [title, families] : sections) {  // hot methods come straight after the pairs
    const auto locals = std::ranges::find(
        families, std::string_view(catalog::vmpulse_local_variable_accesses_total.name));
    const auto methods = std::ranges::find(families, kMethodEvents);
    if (locals < methods && methods != families.end()) std::iter_swap(locals, methods);
  }
  return sections;
}

// Puts each group's events together. Within a group the largest stays first.
void SortByGroup(Table& table) {
  std::ranges::stable_sort(table.rows, {}, [](const Row& row) {
    const auto group = row.labels.find("group");
    return group == row.labels.end() ? std::string_view() : std::string_view(group->second);
  });
}

// Gauges whose labels are numbers, such as an age or a worker, are sorted by those numbers.
void SortByNumericLabels(Table& table) {
  const auto has_number = [](const Row& row) {
    return std::ranges::any_of(row.labels, [](const auto& label) {
      return ParseNumber<int64_t>(label.second).has_value();
    });
  };
  if (std::ranges::none_of(table.rows, has_number)) return;
  std::ranges::sort(table.rows, {}, [&table](const Row& row) {
    std::vector<std::pair<int64_t, std::string_view>> key;
    for (const std::string& name : table.labels) {
      const auto label = row.labels.find(name);
      const auto text = label == row.labels.end() ? std::string_view() : label->second;
      key.emplace_back(ParseNumber<int64_t>(text).value_or(INT64_MAX), text);
    }
    return key;
  });
}

std::string PointOf(const Labels& labels) {
  const auto point = labels.find("point");
  return point == labels.end() ? "" : point->second;
}

// Makes the table of a family. If `point` is given, it has only the series with that label value.
Table TableOf(const std::string& name, const ReportInput& input, size_t limit,
              const std::optional<std::string>& point = std::nullopt) {
  const auto family_in = [&](const VmSum& sum) {
    FamilySum family = sum.families.at(name);
    std::erase_if(family.series, [&point](const auto& series) {
      return point && PointOf(series.first) != *point;
    });
    return family;
  };
  return input.kind == Kind::kComparison
             ? Comparison(name, family_in(input.before), family_in(input.now), limit)
             : Statistics(name, family_in(input.now), input.now, limit, false);
}

// Returns the values of the label `point`: entries, then backward branches, then the rest.
std::vector<std::string> PointsOf(const ReportInput& input) {
  std::set<std::string> found;
  for (const VmSum* sum : {&input.now, &input.before}) {
    const auto family = sum->families.find(kMethodEvents);
    if (family == sum->families.end()) continue;
    for (const auto& [labels, value] : family->second.series) {
      found.insert(PointOf(labels));
    }
  }
  std::vector<std::string> points;
  for (const char* point : {"entry", "backedge"}) {
    if (found.erase(point) > 0) points.emplace_back(point);
  }
  points.insert(points.end(), found.begin(), found.end());
  return points;
}

Table MethodTable(const ReportInput& input, const std::string& point, const Scope& scope) {
  Table table = TableOf(std::string(kMethodEvents), input, SIZE_MAX, point);
  table.part = {{"point", point}};
  std::erase(table.labels, "point");
  const auto cold = std::ranges::stable_partition(table.rows, [](const Row& row) {
    const auto method = row.labels.find("method");
    return method != row.labels.end() && method->second != VMPULSE_OVERFLOW && !IsZero(row);
  });
  if (scope.HasDetail() && !scope.top) return table;
  const size_t limit = point == "entry" || point == "backedge" ? scope.top.value_or(kTopRows) : 0;
  const size_t shown = std::min(limit, table.rows.size() - cold.size());
  table.more_rows = table.rows.size() - shown;
  table.rows.resize(shown);
  return table;
}

// Makes a table for each runtime. Two runs with one runtime each are compared with each other
// unless either states its runtime, because two builds of a VM may go by different names.
void AddOpcodeTables(const std::string& name, const ReportInput& input, const Scope& scope,
                     std::vector<Table>& tables) {
  std::set<std::string> runtimes = RuntimesOf(input.now);
  const std::set<std::string> earlier = RuntimesOf(input.before);
  const bool is_renamed = runtimes.size() == 1 && earlier.size() == 1 &&
                          !StatesRuntime(input.now) && !StatesRuntime(input.before);
  if (!is_renamed) runtimes.insert(earlier.begin(), earlier.end());
  const bool is_cut = !scope.HasDetail() && name != catalog::vmpulse_opcode_executions_total.name;
  const size_t limit = is_cut ? kTopRows : scope.top.value_or(SIZE_MAX);
  for (const std::string& runtime : runtimes) {
    const VmSum now = OpcodesOf(input.now, runtime);
    const VmSum before = OpcodesOf(input.before, is_renamed ? *earlier.begin() : runtime);
    Table table = input.kind == Kind::kComparison
                      ? Comparison(name, before.families.at(name), now.families.at(name), limit)
                      : Statistics(name, now.families.at(name), now, limit, scope.equal_weights);
    if (runtimes.size() > 1) table.part = {{kRuntimeLabel, runtime}};
    if (!table.rows.empty()) tables.push_back(std::move(table));
  }
}

void AddTables(const std::string& name, const ReportInput& input, const Scope& scope,
               std::vector<Table>& tables) {
  if (name == kMethodEvents) {
    for (const std::string& point : PointsOf(input)) {
      tables.push_back(MethodTable(input, point, scope));
    }
    return;
  }
  if (IsOfOpcodes(name)) return AddOpcodeTables(name, input, scope, tables);
  Table& table = tables.emplace_back(TableOf(name, input, scope.top.value_or(SIZE_MAX)));
  if (name == catalog::vmpulse_events_total.name) SortByGroup(table);
  if (segment::IsLevel(table.type)) SortByNumericLabels(table);
}

void AddRates(Table& table, double seconds) {
  const auto add_rate = [seconds](Figures& figures) {
    if (figures.empty()) return;
    const Number amount = figures.front().second;  // The value, or the count of a histogram.
    PutRatio(figures, Figure::kPerSecond, amount, seconds);
  };
  if (segment::IsLevel(table.type)) return;
  for (Row& row : table.rows) add_rate(row.figures);
  add_rate(table.total);
}

void NoteMissingCounts(VmSum& sum) {
  const char* adjacent = catalog::vmpulse_opcode_adjacent_pairs_total.name;
  if (sum.families.contains(adjacent) && sum.unpaired.contains(adjacent)) {
    sum.notes.insert(
        "Some VMs counted opcodes but no adjacent pairs, so they have no part in the candidates "
        "for superinstructions.");
  }
  const auto refusals = sum.families.find(segment::kRefusals.name);
  if (refusals == sum.families.end()) return;
  const auto no_space = refusals->second.series.find({{"reason", "no_space"}});
  if (no_space != refusals->second.series.end() && no_space->second.Count() > 0) {
    sum.notes.insert("Counts are missing, because a segment was full. Raise VMPULSE_MAX_BYTES.");
  }
}

// A summary has only one ranking of opcodes.
void DropOpcodes(summary::Summary& summary) {
  std::erase_if(summary.sections,
                [](const auto& section) { return section.topic->key == "opcodes"; });
}

}  // namespace

Report LayOut(ReportInput input, const Scope& scope) {
  VmSum& sum = input.now;
  VmSum& before = input.before;
  Report report{input.kind, input.seconds, std::move(sum.members), std::move(before.members)};
  report.costs = CostsOf(input);
  if (scope.equal_weights) {
    sum.notes.insert("The shares of opcodes and pairs give each VM or saved run the same weight.");
  }
  if (input.kind == Kind::kComparison && sum.cost && before.cost &&
      report.members.size() != report.members_before.size()) {
    sum.notes.insert(
        fmt::format("Times and counts add up, and the number of runs went from {} to {}.",
                    report.members_before.size(), report.members.size()));
  }
  if (input.kind == Kind::kComparison && before.families.empty()) {
    before.notes.insert("Nothing was counted, so there is nothing to compare with.");
  }
  for (VmSum* each : {&sum, &before}) {
    NoteMissingCounts(*each);
    if (!scope.HasDetail()) report.has_more_detail |= DropDetail(*each);
    std::erase_if(each->families, [](const auto& pair) { return pair.second.series.empty(); });
  }
  if (input.kind == Kind::kComparison) AlignRuns(sum, before);

  for (const auto& [title, families] : Outline(sum, scope.families)) {
    Area& area = report.areas.emplace_back(Area{title});
    for (const std::string& name : families) AddTables(name, input, scope, area.tables);
    for (Table& table : area.tables) {
      report.has_more_detail |= table.more_rows > 0 && !scope.top;
      if (input.seconds) AddRates(table, *input.seconds);
    }
  }
  if (scope.families.include.empty()) {
    report.summaries = std::move(input.summaries);
    if (RuntimesOf(sum).size() > 1) std::ranges::for_each(report.summaries, DropOpcodes);
  } else if (report.areas.empty()) {
    sum.notes.insert("No family that --family names has any series here.");
  }
  report.notes = std::move(sum.notes);
  return report;
}

}  // namespace vmpulse::report
