#include <fmt/format.h>

#include "cli/command.h"
#include "cli/output.h"
#include "discovery/filter.h"
#include "discovery/named_files.h"
#include "exposition/writer.h"
#include "model/snapshot/snapshot.h"

namespace vmpulse::cli {
namespace {

class DumpCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    static constexpr std::array<std::string_view, 2> kFormatNames = {"text", "openmetrics"};
    app.add_option("FILE", files_, "Segments or hsperfdata files")->required()->type_name("");
    AddChoice(app, "--format", "The exposition format (default text)", kFormatNames, format_);
    AddConfigFlag(app, flags);
    AddCompatibilityFlag(app, flags);
    app.footer("Example:\n  vmpulse dump /dev/shm/vmpulse-1000/* /tmp/hsperfdata_app/4242");
  }

  int Run(const Flags& flags) override {
    const config::Settings settings = flags.Resolve();
    const NamedFiles named(files_);
    const Snapshot snapshot(named.vms(), FilterOf(settings));
    Buffer text;
    if (!named.vms().empty())
      WriteExposition(snapshot, {.format = format_.value_or(ExpositionFormat::kText)}, text);
    Print(text.view());

    for (const ListedVm& entry : snapshot.vms()) {
      for (const std::string& warning : Warnings(entry)) {
        PrintError(fmt::format("{}: {}", Describe(entry.vm), warning));
      }
    }
    for (const PathError& error : named.errors()) {
      PrintError(fmt::format("cannot read {}: {}", error.path, error.cause.what()));
    }
    return named.errors().empty() ? 0 : 1;
  }

 private:
  Texts files_;
  std::optional<ExpositionFormat> format_;
};

}  // namespace

std::unique_ptr<Command> NewDumpCommand() { return std::make_unique<DumpCommand>(); }

}  // namespace vmpulse::cli
