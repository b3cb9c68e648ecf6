#include "web/html.h"

#include <fmt/format.h>

#include "base/printable.h"
#include "http/server.h"

namespace vmpulse::web {
namespace {

constexpr std::string_view kStyle = R"(
:root {
  color-scheme: light dark; font-family: system-ui, sans-serif;
  --line: #8885; --dim: #5c6370; --chart: #0969da; --notable: #9a4a00; --alarm: #c01020;
}
@media (prefers-color-scheme: dark) {
  :root { --dim: #a0a8b4; --chart: #58a6ff; --notable: #f0b040; --alarm: #ff7b72; }
}
body { margin: 1.5rem auto; padding: 0 1.5rem; max-width: 75rem; }
h1 { font-size: 1.5rem; }
h1, td, li { overflow-wrap: anywhere; }
table { border-collapse: collapse; }
th, td { padding: .3rem 1.5rem .3rem 0; border-bottom: 1px solid var(--line); text-align: left; }
.dim { color: var(--dim); }
.notable { color: var(--notable); font-weight: 600; }
.alarm { color: var(--alarm); font-weight: 600; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)); gap: .75rem; }
figure { margin: 0; padding: .6rem .75rem; border: 1px solid var(--line); border-radius: .4rem; }
figure svg { display: block; width: 100%; height: 2.5rem; margin-top: .4rem; overflow: visible; }
figure path { fill: none; stroke: var(--chart); stroke-width: 2; stroke-linecap: round;
  stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.topics { width: 100%; margin-top: 1.25rem; font-variant-numeric: tabular-nums; }
.topics th, .topics td { border: 0; padding: .2rem 1rem .2rem 0; vertical-align: top; }
.topics tbody { border-top: 1px solid var(--line); }
.topics th, .number { white-space: nowrap; width: 1%; }
.topics .number { text-align: right; }
@media (max-width: 40rem) {
  body { padding: 0 .75rem; font-size: .9rem; }
  .figures { grid-template-columns: 1fr 1fr; gap: .4rem; }
  figure svg { height: 1.25rem; }
  .topics tr { display: flex; flex-wrap: wrap; }
  .topics th, .topics td:last-child { width: 100%; }
  .topics .number { width: auto; padding-bottom: 0; }
}
)";

}  // namespace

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

std::string LinkTo(const Vm& vm) {
  std::string url = fmt::format("vm?name={}&pid={}", http::UrlEncode(vm.name), vm.pid);
  if (!vm.container_id.empty()) url += "&container_id=" + vm.container_id;
  return fmt::format("<a href=\"{}\">{}</a>", Escape(url), Escape(vm.name));
}

std::string Document(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
{}</html>
)",
                     title, kStyle, body);
}

}  // namespace vmpulse::web
