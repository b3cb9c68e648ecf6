#ifndef VMPULSE_CLI_REPORT_FLAGS_H_
#define VMPULSE_CLI_REPORT_FLAGS_H_

#include <optional>
#include <stdexcept>

#include "cli/options.h"
#include "common/text.h"
#include "report/report.h"

namespace vmpulse::cli {

// The flags of the commands that print a report.
struct ReportFlags {
  void Define(CLI::App& app) {
    app.add_flag("--detail", scope.detail, "Show every class, method and opcode pair");
    app.add_option_function<std::string>(
           "--top", [this](const std::string& text) { scope.top = ParseTop(text); },
           "Show the N largest rows of each family, in detail")
        ->option_text("N");
    AddRepeatable(
        app, "--family",
        "Show only the families whose name has this regular expression, in detail; repeatable",
        [this](const Texts& texts) {
          for (const std::string& text : texts) scope.families.include.push_back(ParseFamily(text));
        })
        ->option_text("PATTERN");
    app.add_flag("--equal-weights", scope.equal_weights,
                 "Rank opcodes by the mean of their shares in each VM or saved run");
    AddChoice(app, "--format", "The report's format (default text)", report::kFormatNames, format);
  }

  std::optional<report::Format> format;
  report::Scope scope;

 private:
  static size_t ParseTop(const std::string& text) {
    const size_t rows = ParseNumber<size_t>(text).value_or(0);
    if (rows == 0) throw CLI::ValidationError("--top " + text, "it must be a number from 1 on");
    return rows;
  }

  static config::Pattern ParseFamily(const std::string& text) {
    try {
      return config::Pattern(".*(?:" + config::Pattern(text).text() + ").*");
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError("--family " + text, error.what());
    }
  }
};

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_REPORT_FLAGS_H_
