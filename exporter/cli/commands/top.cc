#include "top/top.h"

#include <unistd.h>

#include <cstdlib>

#include "cli/command.h"
#include "cli/output.h"
#include "report/report.h"
#include "summary/json.h"
#include "top/terminal.h"

namespace vmpulse::cli {
namespace {

constexpr const char* kTopExamples = R"(Examples:
  vmpulse top                               every VM; Enter opens one
  vmpulse top kafka                         who waits, holds, throws and burns CPU in it
  vmpulse top 4242 --once --interval 10s    one screen, to paste into a ticket)";

bool IsInteractive() {
  const char* type = std::getenv("TERM");
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 &&
         (type == nullptr || std::string_view(type) != "dumb");
}

class TopCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    app.add_option("VM", subject_, "A name or a process id (default: list all VMs)")->type_name("");
    app.add_flag("--once", is_once_, "Print one screen, as when the output is no terminal");
    AddInterval(app, "The time between readings (default 2s)", std::chrono::milliseconds(100),
                interval_);
    AddChoice(app, "--format", "json implies --once (default text)", report::kFormatNames, format_);
    AddSearchFlags(app, flags);
    app.footer(kTopExamples);
  }

  int Run(const Flags& flags) override {
    constexpr size_t kRowsInJson = 20;
    top::UseLocale();
    const bool is_json = format_ == report::Format::kJson;
    const bool is_live = !is_once_ && !is_json && IsInteractive();
    top::Observer observer(flags.Resolve(), subject_,
                           is_live ? summary::Windows() : summary::kSinceFirstReading);
    observer.Read();
    if (!subject_.empty() && observer.Summarise(1).empty()) {
      throw std::runtime_error(observer.WhyNone());
    }
    if (is_live) {
      top::RunLive(observer, interval_.value_or(top::kDefaultInterval));
      return 0;
    }
    top::WatchOnce(observer, interval_);
    Print(is_json
              ? summary::JsonText(observer.Summarise(kRowsInJson))
              : top::OneScreen(observer, top::OutputColumns().value_or(screen::Size::kUnlimited)));
    return 0;
  }

 private:
  std::string subject_;
  bool is_once_ = false;
  std::optional<std::chrono::milliseconds> interval_;
  std::optional<report::Format> format_;
};

}  // namespace

std::unique_ptr<Command> NewTopCommand() { return std::make_unique<TopCommand>(); }

}  // namespace vmpulse::cli
