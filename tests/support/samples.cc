#include "support/samples.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>

#include "format/catalog.h"
#include "format/own_families.h"
#include "format/vocabulary.h"

namespace vmpulse::test {
namespace {

void Require(bool condition, const std::string& what, const std::string& line) {
  if (!condition) throw std::runtime_error(what + ": " + line);
}

std::string Unescape(const std::string& text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\';
    if (is_escape) ++i;
    plain += is_escape && text[i] == 'n' ? '\n' : text[i];
  }
  return plain;
}

// Whether a family that vmpulse declares has samples of this name.
bool IsDeclared(const std::string& name) {
  const auto has_sample = [&name](const vmpulse_family_spec& spec) {
    const std::string family = spec.name;
    if (spec.type != VMPULSE_HISTOGRAM && spec.type != VMPULSE_SUMMARY) return name == family;
    return name == family + "_count" || name == family + "_sum" ||
           (spec.type == VMPULSE_HISTOGRAM && name == family + "_bucket");
  };
  const auto line_has_sample = [&has_sample](const auto& line) {
    return line.family != nullptr && has_sample(*line.family);
  };
  return std::ranges::any_of(catalog::kLines, line_has_sample) ||
         std::ranges::any_of(vocabulary::kLines, line_has_sample) ||
         std::ranges::any_of(segment::kOwnFamilies, has_sample);
}

bool Matches(const Sample& sample, const std::string& name, const Labels& labels) {
  return sample.name == name && std::ranges::includes(sample.labels, labels);
}

}  // namespace

// RE2 works in UTF-8, so no pattern here matches a stray byte.
Sample ParseSample(const std::string& line) {
  static const RE2 name_pattern("([a-zA-Z_:][a-zA-Z0-9_:]*)");
  static const RE2 label_pattern(R"re(([a-zA-Z_]\w*)="((?:[^"\\]|\\["\\n])*)"([,}]))re");
  static const RE2 value_pattern(R"re( (NaN|[+-]Inf|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?))re");
  Sample sample;
  re2::StringPiece rest = line;
  Require(RE2::Consume(&rest, name_pattern, &sample.name), "bad name", line);
  if (rest.starts_with("{")) {
    rest.remove_prefix(1);
    for (std::string name, value, end; end != "}";) {
      Require(RE2::Consume(&rest, label_pattern, &name, &value, &end), "bad label", line);
      Require(sample.labels.emplace(name, Unescape(value)).second, "repeated label", line);
    }
  }
  Require(RE2::FullMatch(rest, value_pattern, &sample.value), "bad value", line);
  return sample;
}

Samples::Samples(const std::string& text) {
  static const RE2 help_pattern(R"re(# HELP [\w:]+ (?:[^\\]|\\[\\n])+)re");
  static const RE2 type_pattern(R"re(# TYPE ([\w:]+) (counter|gauge|histogram|summary|untyped))re");
  Require(text.empty() || text.back() == '\n', "no final newline", "");
  std::set<std::string> families;
  std::set<std::pair<std::string, Labels>> series;
  std::string family;
  std::string type;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# HELP")) {
      Require(RE2::FullMatch(line, help_pattern), "bad HELP", line);
    } else if (line.starts_with("#")) {
      Require(RE2::FullMatch(line, type_pattern, &family, &type), "bad TYPE", line);
      Require(families.insert(family).second, "repeated TYPE", line);
    } else {
      const Sample& sample = samples_.emplace_back(ParseSample(line));
      const bool has_suffixes = type == "histogram" || type == "summary";
      Require(has_suffixes ? sample.name.starts_with(family + "_") : sample.name == family,
              "series outside its family", line);
      Labels labels = sample.labels;
      std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
      Require(series.emplace(sample.name, labels).second, "repeated series", line);
    }
  }
}

bool Samples::Has(const std::string& name, const Labels& labels) const {
  return std::ranges::any_of(samples_,
                             [&](const Sample& sample) { return Matches(sample, name, labels); });
}

std::vector<Sample> Samples::Select(const std::string& name, const Labels& labels) const {
  Require(Has(name) || IsDeclared(name), "neither in this scrape nor declared by vmpulse", name);
  std::vector<Sample> selected;
  std::ranges::copy_if(samples_, std::back_inserter(selected),
                       [&](const Sample& sample) { return Matches(sample, name, labels); });
  return selected;
}

std::string Samples::Text(const std::string& name, const Labels& labels) const {
  const std::vector<Sample> selected = Select(name, labels);
  if (selected.size() == 1) return selected[0].value;
  return selected.empty() ? "absent" : "ambiguous";
}

double Samples::Number(const std::string& name, const Labels& labels) const {
  const std::vector<Sample> selected = Select(name, labels);
  return selected.size() == 1 ? std::strtod(selected[0].value.c_str(), nullptr) : NAN;
}

double Samples::Sum(const std::string& name, const Labels& labels) const {
  double sum = 0;
  for (const Sample& sample : Select(name, labels))
    sum += std::strtod(sample.value.c_str(), nullptr);
  return sum;
}

}  // namespace vmpulse::test
