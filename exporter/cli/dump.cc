#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "model/snapshot.h"
#include "sources/named_files.h"

namespace vmpulse::cli {

int Dump(const Flags& flags, const std::vector<std::string>& files, Format format) {
  const config::Settings settings = flags.Resolve();
  const NamedFiles named(files);
  const Snapshot snapshot(named.vms(), settings);
  Buffer text;
  if (!named.vms().empty()) WriteExposition(snapshot, {.format = format}, text);
  Print(text.view());

  for (const RosterEntry& entry : snapshot.roster()) {
    for (const std::string& warning : Warnings(entry)) {
      Complain(fmt::format("{}: {}", Describe(entry.vm), warning));
    }
  }
  for (const Problem& problem : named.problems()) {
    Complain(fmt::format("cannot read {}: {}", problem.path, problem.error.what()));
  }
  return named.problems().empty() ? 0 : 1;
}

}  // namespace vmpulse::cli
