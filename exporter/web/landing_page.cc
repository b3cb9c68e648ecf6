#include "web/landing_page.h"

#include <fmt/format.h>

#include "base/version.h"
#include "web/html.h"

namespace vmpulse::web {
namespace {

constexpr std::string_view kTop = R"(<h1>vmpulse</h1>
<p><a href="metrics">Metrics</a> · <a href="-/healthy">Health</a> · <a href="-/ready">Readiness</a>
)";

}  // namespace

std::string LandingPage(const Snapshot& snapshot, const std::vector<PathError>& errors) {
  std::string rows;
  std::string notes;
  for (const ListedVm& entry : snapshot.vms()) {
    const bool has_page = entry.state == ServingState::kServed;
    rows += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n",
                        has_page ? LinkTo(entry.vm) : Escape(entry.vm.name), Escape(entry.vm.pid),
                        Escape(entry.vm.container_id), StateOf(entry), entry.series);
    for (const std::string& warning : Warnings(entry)) {
      notes += fmt::format("<li>{}: {}\n", Escape(Describe(entry.vm)), Escape(warning));
    }
  }
  for (const PathError& error : errors) {
    notes += fmt::format("<li>Cannot read {}\n", Escape(error.ToString()));
  }

  std::string page = fmt::format("{} · version {}</p>\n<h2>VMs</h2>\n", kTop, kVersion);
  if (rows.empty()) {
    page += "<p>None found. <code>vmpulse list</code> says where it looked.</p>\n";
  } else {
    page += "<table>\n<tr><th>VM<th>PID<th>Container<th>State<th>Series\n" + rows + "</table>\n";
  }
  if (!notes.empty()) page += "<h2>Problems</h2>\n<ul>\n" + notes + "</ul>\n";
  return Document("vmpulse", page);
}

}  // namespace vmpulse::web
