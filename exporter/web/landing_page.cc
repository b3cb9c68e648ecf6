#include "web/landing_page.h"

#include <fmt/format.h>

#include "base/printable.h"
#include "base/version.h"

namespace vmpulse::web {
namespace {

constexpr std::string_view kTop = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>vmpulse</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { margin: 2rem; }
table { border-collapse: collapse; }
th, td { padding: .3rem 1.5rem .3rem 0; border-bottom: 1px solid #8886; text-align: left; }
td, li { overflow-wrap: anywhere; }
</style>
<h1>vmpulse</h1>
<p><a href="metrics">Metrics</a> · <a href="-/healthy">Health</a> · <a href="-/ready">Readiness</a>
)";

std::string Escape(std::string_view bytes) {
  std::string html;
  for (const char c : Printable(bytes)) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return html;
}

}  // namespace

std::string LandingPage(const Snapshot& snapshot, const std::vector<PathError>& errors) {
  std::string rows;
  std::string notes;
  for (const ListedVm& entry : snapshot.vms()) {
    rows += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n", Escape(entry.vm.name),
                        Escape(entry.vm.pid), Escape(entry.vm.container_id), StateOf(entry),
                        entry.series);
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
  return page + "</html>\n";
}

}  // namespace vmpulse::web
