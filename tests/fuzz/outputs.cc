#include "fuzz/outputs.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "exposition/writer.h"
#include "fuzz/require.h"

namespace vmpulse::test {
namespace {

using Types = std::map<std::string, std::string>;  // by family

std::string Write(const Snapshot& snapshot, ExpositionFormat format) {
  Buffer text;
  WriteExposition(snapshot, {.format = format}, text);
  return std::string(text.view());
}

double RealOf(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

// OpenMetrics forbids a family to have a name that the samples of another could have.
void CheckNames(const Types& types) {
  static const std::map<std::string, std::vector<std::string>> kSuffixes = {
      {"counter", {"", "_total", "_created"}},
      {"gauge", {""}},
      {"histogram", {"", "_bucket", "_count", "_sum", "_created"}},
      {"info", {"", "_info"}},
      {"summary", {"", "_count", "_sum", "_created"}},
      {"unknown", {""}}};
  std::set<std::string> taken;
  for (const auto& [family, type] : types) {
    for (const std::string& suffix : kSuffixes.at(type)) {
      Require(taken.insert(family + suffix).second, "two families share a name", family);
    }
  }
}

// The formats differ only in their comments. This checks those of OpenMetrics, and rewrites them.
std::string AsTextFormat(const std::string& open_metrics, Types& types) {
  static const RE2 help_pattern(R"re(# HELP (\S+) ((?:[^"\\]|\\["\\n])+))re");
  static const RE2 type_pattern(
      R"re(# TYPE (\S+) (counter|gauge|histogram|info|summary|unknown))re");
  static const RE2 escape_pattern(R"re(\\(")|(\\.))re");
  Require(("\n" + open_metrics).ends_with("\n# EOF\n"), "no EOF", open_metrics);
  std::istringstream lines(open_metrics.substr(0, open_metrics.rfind('#')));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) {
      text.append(line).push_back('\n');
      continue;
    }
    std::string helped;
    std::string help;
    std::string family;
    std::string type;
    if (RE2::FullMatch(line, help_pattern, &helped, &help)) std::getline(lines, line);
    Require(RE2::FullMatch(line, type_pattern, &family, &type), "bad comment", line);
    Require(help.empty() || helped == family, "HELP of another family", line);
    Require(types.emplace(family, type).second, "repeated TYPE", line);

    if (type == "counter") family += "_total";
    if (type == "info") family += "_info";
    RE2::GlobalReplace(&help, escape_pattern, R"(\1\2)");
    if (!help.empty()) text += fmt::format("# HELP {} {}\n", family, help);
    if (type == "info") type = "gauge";
    text += fmt::format("# TYPE {} {}\n", family, type == "unknown" ? "untyped" : type);
  }
  return text;
}

// Only the text format has a counter that is NaN. A family that has no other goes with it.
std::string WithoutNanCounters(const std::string& text) {
  std::istringstream lines(text);
  std::string kept;
  std::string comments;
  bool is_counter = false;
  bool is_after_type = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) {
      if (std::exchange(is_after_type, line.starts_with("# TYPE"))) comments.clear();
      comments.append(line).push_back('\n');
      is_counter = line.ends_with(" counter");
    } else if (!is_counter || !line.ends_with(" NaN")) {
      kept.append(std::exchange(comments, "")).append(line).push_back('\n');
    }
  }
  return kept;
}

using SampleIterator = std::vector<Sample>::const_iterator;

// Takes the samples of one series of a histogram or summary off the front.
void TakeDistribution(const std::string& family, bool has_buckets, SampleIterator& next,
                      SampleIterator end) {
  Labels labels = next->labels;
  labels.erase("le");
  const auto take = [&](const char* suffix) {
    Require(next != end && next->name == family + suffix, "a sample is missing", family + suffix);
    Sample sample = *next++;
    Labels own = sample.labels;
    if (sample.name == family + "_bucket") own.erase("le");
    Require(own == labels, "the labels change within a series", sample.name);
    return sample;
  };
  uint64_t so_far = 0;
  for (double bound = -1; has_buckets && bound != HUGE_VAL;) {
    const Sample bucket = take("_bucket");
    Require(RealOf(bucket.labels.at("le")) > bound, "the bounds do not rise", family);
    Require(std::stoull(bucket.value) >= so_far, "the buckets fall", family);
    bound = RealOf(bucket.labels.at("le"));
    so_far = std::stoull(bucket.value);
  }
  const uint64_t count = std::stoull(take("_count").value);
  Require(!has_buckets || count == so_far, "the count is not the last bucket", family);
  const double sum = RealOf(take("_sum").value);
  Require(sum >= 0 && std::isfinite(sum), "an impossible sum", family);
}

// A reading is whatever its MBean says, so a counter among them may be infinite.
void CheckValues(const Samples& samples, const Types& types, bool has_readings) {
  for (auto next = samples.all().begin(); next != samples.all().end();) {
    const bool is_gauge = types.contains(next->name);
    const std::string family = is_gauge ? next->name : next->name.substr(0, next->name.rfind('_'));
    const std::string& type = types.at(family);
    if (type == "histogram" || type == "summary") {
      TakeDistribution(family, type == "histogram", next, samples.all().end());
      continue;
    }
    const double value = RealOf(next++->value);
    const bool is_count = value >= 0 && (has_readings || std::isfinite(value));
    Require(type != "counter" || is_count, "a bad count", family);
    Require(type != "info" || value == 1, "an info that is not 1", family);
  }
}

// Both formats parse and say the same, and every histogram and summary is whole.
Samples CheckScrape(const std::vector<Vm>& vms, size_t series_limit = SIZE_MAX) {
  const Snapshot snapshot(vms, {.series_limit = series_limit});
  const std::string text = Write(snapshot, ExpositionFormat::kText);
  Samples samples(text);
  Types types;
  const std::string common = AsTextFormat(Write(snapshot, ExpositionFormat::kOpenMetrics), types);
  Require(common == WithoutNanCounters(text), "the formats differ", text);
  CheckNames(types);
  CheckValues(common == text ? samples : Samples(common), types, !snapshot.readings().empty());
  return samples;
}

report::Report CheckReport(report::ReportInput counts, bool detail) {
  static const RE2 harmless(R"re([^\x00-\x09\x0b-\x1f\x7f-\x{9f}]*\n)re");
  const std::vector reports = {LayOut(std::move(counts), {.detail = detail})};
  const std::string text = TextOf(reports);
  Require(RE2::FullMatch(text, harmless), "control characters or bad UTF-8", text);
  const std::string json = JsonOf(reports);
  Require(RE2::FullMatch(json, harmless) && nlohmann::json::accept(json), "bad JSON", json);
  // That is how NaN is written. No string can hold the newline.
  Require(json.find("null\n") == json.npos && json.find("null,\n") == json.npos, "a null", json);
  return reports.front();
}

bool IsSame(const report::Number& number, const std::string& text) {
  const auto* count = std::get_if<uint64_t>(&number);
  return count != nullptr ? std::to_string(*count) == text
                          : std::get<double>(number) == RealOf(text);
}

void CheckAgreement(const report::Report& report, const Samples& samples) {
  using report::Figure;
  static const std::map<Figure, std::string> kSuffixes = {
      {Figure::kValue, ""}, {Figure::kCount, "_count"}, {Figure::kSum, "_sum"}};
  std::map<std::pair<std::string, Labels>, std::string> scraped;
  for (Sample sample : samples.all()) {
    sample.labels.erase("vm");
    sample.labels.erase("pid");
    scraped[{sample.name, sample.labels}] = sample.value;
  }
  const auto check = [&](const std::string& family, const report::Row& row) {
    for (const auto& [figure, number] : row.figures) {
      if (!kSuffixes.contains(figure)) continue;
      const auto found =
          scraped.find({family + kSuffixes.at(figure), {row.labels.begin(), row.labels.end()}});
      Require(found != scraped.end(), "only the report has a series", family);
      Require(IsSame(number, found->second), "the report and the scrape differ", family);
    }
  };
  for (const report::Area& area : report.areas) {
    for (const report::Table& table : area.tables) {
      for (const report::Row& row : table.rows) check(table.name, row);
    }
  }
}

}  // namespace

std::string ScrapeText(const Vm& vm) { return Write(Snapshot({vm}, {}), ExpositionFormat::kText); }

Samples CheckVm(const Vm& vm) {
  // A report has no readings, and shows the families that they hide.
  if (vm.readings != nullptr) CheckScrape({vm});
  Vm without_readings = vm;
  without_readings.readings = nullptr;
  Samples samples = CheckScrape({without_readings});
  report::ReportInput counts{.now = report::Sum({&vm, 1}, {})};
  CheckAgreement(CheckReport(counts, true), samples);
  CheckReport(std::move(counts), false);
  return samples;
}

void CheckPair(const report::Baseline& earlier, const Vm& later) {
  Vm joined = earlier.vms().front();
  joined.parts.push_back(later.parts.front());
  joined.readings = later.readings;
  CheckScrape({joined}, 10);

  const std::vector both = {earlier.vms().front(), later};
  CheckScrape(both);
  CheckReport({.now = report::Sum(both, {})}, false);
  for (const bool detail : {false, true}) CheckReport(earlier.Until({&later, 1}, {}, {}), detail);
}

}  // namespace vmpulse::test
