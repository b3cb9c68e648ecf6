#ifndef VMPULSE_CLI_REPORT_FLAGS_H_
#define VMPULSE_CLI_REPORT_FLAGS_H_

#include <optional>

#include "cli/options.h"
#include "report/report.h"

namespace vmpulse::cli {

// The flags of the commands that print a report.
struct ReportFlags {
  void Define(CLI::App& app) {
    app.add_flag("--detail", detail, "Show every class, method and opcode pair");
    AddChoice(app, "--format", "The report's format (default text)", report::kFormatNames, format);
  }

  std::optional<report::Format> format;
  bool detail = false;
};

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_REPORT_FLAGS_H_
