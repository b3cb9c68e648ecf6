// Making VMs' files, and reading what `vmpulse report` says of them.
#ifndef VMPULSE_TESTS_EXPORTER_REPORT_REPORTS_H_
#define VMPULSE_TESTS_EXPORTER_REPORT_REPORTS_H_

#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline constexpr const char* kEnters = "vmpulse_monitor_enters_total";

// One report in the JSON format. Looking up something that it lacks gives null.
struct Parsed {
  explicit Parsed(const std::string& text, size_t index = 0);

  [[nodiscard]] Json Family(const std::string& name) const;
  [[nodiscard]] Json Series(const std::string& name, const Labels& labels = {}) const;
  [[nodiscard]] Json FastEnters() const { return Series(kEnters, {{"path", "fast"}}); }
  [[nodiscard]] std::string Notes() const { return json.at("notes").dump(); }

  Json json;
};

// Reduces each run of spaces to one, and removes those at the start of a line.
std::string Squeezed(const std::string& text);

void Enter(uint64_t times);

class ReportFixture : public testing::Test {
 protected:
  // Runs a VM to its end, and returns the path of its segment.
  std::string Record(const std::function<void()>& body, const char* name = "made");

  // These search the test's folder alone. The last two expect success.
  [[nodiscard]] Command ReportCommand(const Command& arguments) const;
  [[nodiscard]] std::string Text(const Command& arguments) const;
  [[nodiscard]] Parsed Report(const Command& arguments) const;

  [[nodiscard]] Command RunCommand(const Command& arguments) const;

  const Scratch folder_{"/dev/shm"};
  const Scratch files_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_REPORT_REPORTS_H_
