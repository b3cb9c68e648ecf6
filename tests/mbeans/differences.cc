#include "mbeans/differences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <set>
#include <sstream>
#include <stdexcept>

#include "format/vocabulary.h"

namespace vmpulse::test {
namespace {

constexpr std::array kLabelsOfVm = {"vm", "pid", "container_id"};

ScrapedFamilies ReadFamilies(const std::string& scrape,
                             const std::function<bool(const std::string&)>& is_left_out,
                             const std::function<void(Labels&)>& change_labels) {
  static const RE2 comment("(?s)# (HELP|TYPE) (\\S+) ?(.*)");
  ScrapedFamilies families;
  std::set<std::pair<std::string, Labels>> seen;  // as Prometheus sees them, without empty labels
  std::istringstream lines(scrape);
  std::string name;
  for (std::string line, keyword, text; std::getline(lines, line);) {
    if (RE2::FullMatch(line, comment, &keyword, &name, &text)) {
      if (!is_left_out(name))
        (keyword == "HELP" ? families[name].help : families[name].type) = text;
    } else if (!is_left_out(name)) {
      Sample sample = ParseSample(line);
      change_labels(sample.labels);
      const double value = std::strtod(sample.value.c_str(), nullptr);
      families[sample.name].series.emplace(sample.labels, value);
      std::erase_if(sample.labels, [](const auto& label) { return label.second.empty(); });
      if (!seen.emplace(sample.name, sample.labels).second) {
        throw std::runtime_error("repeated series: " + line);
      }
    }
  }
  return families;
}

bool IsOurOwn(const std::string& name) {
  return name.starts_with("vmpulse_") ||
         (name.starts_with("jmx_") &&
          std::ranges::any_of(vocabulary::kLines, [&](const auto& line) {
            return line.family != nullptr && name == line.family->name;
          }));
}

// A label must not take the place of one that names the VM.
void RenameLabelsOfVm(Labels& labels) {
  for (const std::string name : kLabelsOfVm) {
    if (auto label = labels.extract(name)) labels["exported_" + name] = label.mapped();
  }
}

// jmx_exporter cuts "domain<properties><path>attribute: value" at the last colon, which may be in
// the value.
void CutValueFromObjectName(Labels& labels) {
  static const RE2 with_value("(?s)^(.*?><[^>]*>.*?): .*");
  const auto label = labels.find("_objectname");
  if (label != labels.end()) RE2::Replace(&label->second, with_value, "\\1");
}

bool AreSame(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

void CompareSeries(const std::string& name, const ScrapedFamily& ours, const ScrapedFamily& theirs,
                   std::vector<std::string>& lines) {
  for (const auto& [labels, value] : theirs.series) {
    const auto our = ours.series.find(labels);
    if (our == ours.series.end()) {
      lines.push_back(fmt::format("only jmx_exporter has {}{} {}", name, labels, value));
    } else if (!AreSame(our->second, value)) {
      lines.push_back(fmt::format("{}{} is {} in vmpulse and {} in jmx_exporter", name, labels,
                                  our->second, value));
    }
  }
  for (const auto& [labels, value] : ours.series) {
    if (theirs.series.contains(labels)) continue;
    lines.push_back(fmt::format("only vmpulse has {}{} {}", name, labels, value));
  }
}

}  // namespace

ScrapedFamilies ReadOurs(const std::string& scrape) {
  const Samples valid(scrape);
  return ReadFamilies(scrape, IsOurOwn, [](Labels& labels) {
    if (!labels.contains("vm") || !labels.contains("pid")) {
      throw std::runtime_error(fmt::format("a series does not name its VM: {}", labels));
    }
    for (const char* name : kLabelsOfVm) labels.erase(name);
  });
}

ScrapedFamilies ReadTheirs(const std::string& scrape, const ScrapedFamilies& built_in) {
  const auto is_built_in = [&](const std::string& name) { return built_in.contains(name); };
  return ReadFamilies(scrape, is_built_in, [](Labels& labels) {
    RenameLabelsOfVm(labels);
    CutValueFromObjectName(labels);
  });
}

std::vector<std::string> Differences(const ScrapedFamilies& ours, const ScrapedFamilies& theirs) {
  std::vector<std::string> lines;
  for (const auto& [name, their] : theirs) {
    const auto our = ours.find(name);
    if (our == ours.end()) {
      CompareSeries(name, {}, their, lines);
      continue;
    }
    for (const auto& [what, text] :
         {std::pair("type", &ScrapedFamily::type), {"help", &ScrapedFamily::help}}) {
      if (our->second.*text == their.*text) continue;
      lines.push_back(fmt::format("the {} of {} is {:?} in vmpulse and {:?} in jmx_exporter", what,
                                  name, our->second.*text, their.*text));
    }
    CompareSeries(name, our->second, their, lines);
  }
  for (const auto& [name, our] : ours) {
    if (!theirs.contains(name)) CompareSeries(name, our, {}, lines);
  }
  return lines;
}

size_t CountSeries(const ScrapedFamilies& families) {
  size_t count = 0;
  for (const auto& [name, family] : families) count += family.series.size();
  return count;
}

}  // namespace vmpulse::test
