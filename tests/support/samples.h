// A strict reader of the Prometheus text format, which shares no code with the writer.
#ifndef VMPULSE_TESTS_SUPPORT_SAMPLES_H_
#define VMPULSE_TESTS_SUPPORT_SAMPLES_H_

#include <map>
#include <string>
#include <vector>

namespace vmpulse::test {

using Labels = std::map<std::string, std::string>;

struct Sample {
  std::string name;
  Labels labels;  // unescaped
  std::string value;
};

// The samples of one scrape.
//
// Select, Text, Number and Sum throw if the name is neither in this scrape nor one that vmpulse
// declares, so that a misspelt name cannot pass for a count of 0 or for an absent series. Where a
// test's own family may be missing altogether, ask with Has.
class Samples {
 public:
  // Throws on bad syntax or UTF-8, a repeated label, series or TYPE, or a series outside its
  // family.
  explicit Samples(const std::string& text);

  // Whether any sample has the name and at least these labels. The name may be any text.
  [[nodiscard]] bool Has(const std::string& name, const Labels& labels = {}) const;

  // The samples that have the name and at least these labels.
  [[nodiscard]] std::vector<Sample> Select(const std::string& name,
                                           const Labels& labels = {}) const;

  // The value of the selected sample as it was written, or "absent" if there is none, or
  // "ambiguous" if there are several.
  [[nodiscard]] std::string Text(const std::string& name, const Labels& labels = {}) const;

  // The value of the selected sample, or NaN unless there is exactly one.
  [[nodiscard]] double Number(const std::string& name, const Labels& labels = {}) const;

  // The sum of the selected samples.
  [[nodiscard]] double Sum(const std::string& name, const Labels& labels = {}) const;
  [[nodiscard]] const std::vector<Sample>& all() const { return samples_; }

 private:
  std::vector<Sample> samples_;
};

// Parses one line, such as `name{label="value"} 1`.
Sample ParseSample(const std::string& line);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SAMPLES_H_
