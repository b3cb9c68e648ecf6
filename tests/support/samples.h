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

class Samples {
 public:
  // Throws on bad syntax or UTF-8, a repeated label, series or TYPE, or a series outside its
  // family.
  explicit Samples(const std::string& text);

  // Those that have the name and at least these labels.
  [[nodiscard]] std::vector<Sample> Select(const std::string& name,
                                           const Labels& labels = {}) const;

  // The value of the one such sample as it was written, else "absent" or "ambiguous".
  [[nodiscard]] std::string Text(const std::string& name, const Labels& labels = {}) const;

  // The same as a number, else NaN.
  [[nodiscard]] double Number(const std::string& name, const Labels& labels = {}) const;

  [[nodiscard]] double Sum(const std::string& name, const Labels& labels = {}) const;
  [[nodiscard]] const std::vector<Sample>& all() const { return samples_; }

 private:
  std::vector<Sample> samples_;
};

// One line such as `name{label="value"} 1`.
Sample ParseSample(const std::string& line);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SAMPLES_H_
