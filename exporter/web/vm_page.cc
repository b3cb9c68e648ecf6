#include "web/vm_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "http/server.h"
#include "summary/words.h"
#include "web/html.h"

namespace vmpulse::web {
namespace {

using summary::Figure;
using summary::Section;

// The chart has room for 30 readings at first. Its scale starts at 0.
std::string Chart(const Figure& figure) {
  constexpr size_t kLeastSteps = 30;
  double top = summary::LeastScale(figure);
  for (const auto& value : figure.history) top = std::max(top, value.value_or(0));
  const size_t steps = std::max(figure.history.size(), kLeastSteps);
  std::string path;
  bool is_drawing = false;
  for (size_t x = steps - figure.history.size(); const auto& value : figure.history) {
    ++x;
    if (value) {
      const double y = 100 * (1 - std::clamp(*value / top, 0.0, 1.0));
      path += fmt::format("{}{} {:.1f}{}", is_drawing ? "L" : "M", x, y, is_drawing ? "" : "h0");
    }
    is_drawing = value.has_value();
  }
  return fmt::format(
      R"(<svg viewBox="1 0 {} 100" preserveAspectRatio="none" role="img" aria-label="Recent history">)"
      R"(<title>From 0 to {}</title><path d="{}"/></svg>)",
      steps - 1, Escape(Spell(top, figure.spec->unit)), path);
}

const char* ClassOf(bool is_notable) { return is_notable ? "notable" : ""; }

std::string FigureHtml(const Figure& figure) {
  return fmt::format(
      "<figure id=\"{}\"><figcaption class=\"dim\">{}</figcaption><div "
      "class=\"{}\">{}</div>{}</figure>\n",
      figure.spec->key, figure.spec->title, ClassOf(figure.is_notable), Escape(ValueText(figure)),
      figure.history.empty() ? "" : Chart(figure));
}

std::string SectionHtml(const Section& section) {
  std::string html = "<tbody>";
  for (const summary::Row& row : section.rows) {
    html += "<tr>";
    if (&row == section.rows.data()) {
      html += fmt::format(R"(<th scope="rowgroup" rowspan="{}">{})", section.rows.size(),
                          section.topic->title);
    }
    const summary::RowText text = TextOf(row);
    html += fmt::format(
        "<td class=\"number {0}\">{1}<td class=\"number {0}\">{2}"
        "<td><span class=\"{0}\">{3}</span><span class=\"dim\">{4}</span>\n",
        ClassOf(row.is_notable), Escape(ValueText(section, row)), Escape(TrendText(section, row)),
        Escape(text.subject), Escape(text.Joined().substr(text.subject.size())));
  }
  return html;
}

}  // namespace

// It asks for nothing while the tab is hidden, and leaves the page alone while text is selected.
// The address is rebuilt because fetch refuses one that holds a password.
const std::string_view kLiveScript = R"(async function refresh() {
  if (!document.hidden && getSelection().isCollapsed) {
    let main = null;
    try {
      const url = location.origin + location.pathname + location.search;
      const reply = await fetch(url, { signal: AbortSignal.timeout(10000) });
      main = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
    } finally {
      if (main) document.querySelector("main").replaceWith(main);
      document.getElementById("lost").hidden = main !== null;
      setTimeout(refresh, 2000);
    }
  } else {
    setTimeout(refresh, 500);
  }
}
setTimeout(refresh, 500);
)";

std::string LivePage(const std::string& name, std::string_view contents) {
  return Document(Escape(name) + " · vmpulse",
                  fmt::format(R"(<script src="vm.js" defer></script>
<nav><a href="./">All VMs</a> · <a href="metrics?vm={}">Metrics</a></nav>
<p id="lost" class="alarm" role="alert" hidden>The exporter does not answer, so these values are old.</p>
<main>
{}</main>
)",
                              Escape(http::UrlEncode(name)), contents));
}

std::string VmPage(const summary::Summary& summary) {
  std::string html =
      fmt::format("<h1>{}</h1>\n<p><span class=\"{}\">{}</span></p>\n", Escape(TitleOf(summary)),
                  summary.IsInTrouble() ? "alarm" : "", StateText(summary));
  for (const std::string& note : summary.notes) {
    html += fmt::format("<p class=\"notable\">{}</p>\n", Escape(note));
  }
  html += "<div class=\"figures\">\n";
  for (const Figure& figure : summary.figures) html += FigureHtml(figure);
  html += "</div>\n<table class=\"topics\">\n";
  for (const Section& section : summary.sections) html += SectionHtml(section);
  html += fmt::format("</table>\n<p class=\"dim\">{}</p>\n", Escape(LegendOf(summary)));
  return LivePage(summary.name, html);
}

}  // namespace vmpulse::web
