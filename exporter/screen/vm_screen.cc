#include "screen/vm_screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "screen/rows.h"
#include "summary/words.h"

namespace vmpulse::screen {
namespace {

using summary::Figure;
using summary::Summary;

constexpr size_t kTwoColumns = 76;
constexpr size_t kWidestFigures = 100;

// The scale starts at 0, and ends at the figure's limit or its highest value.
std::string Sparkline(const Figure& figure, size_t width) {
  constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::span all(figure.history);
  const std::span shown = all.last(std::min(all.size(), width));
  double top = summary::LeastScale(figure);
  for (const auto& value : shown) top = std::max(top, value.value_or(0));
  std::string bars;
  for (const auto& value : shown) {
    const double height = value && top > 0 ? std::clamp(*value / top, 0.0, 1.0) : 0;
    bars += value ? kBars.at(static_cast<size_t>(std::lround(height * (kBars.size() - 1)))) : " ";
  }
  return Left(bars, width);
}

Style StyleOf(const Figure& figure) { return figure.is_notable ? Style::kNotable : Style::kPlain; }

// The figures fill the first column, and then the second.
Lines ChartLines(std::span<const Figure> figures, size_t width) {
  const size_t columns = width >= kTwoColumns ? 2 : 1;
  Lines lines((figures.size() + columns - 1) / columns);
  for (size_t first = 0; first < figures.size(); first += lines.size()) {
    const auto column = figures.subspan(first, std::min(lines.size(), figures.size() - first));
    size_t title_width = 0;
    size_t value_width = 7;
    for (const Figure& figure : column) {
      title_width = std::max(title_width, figure.spec->title.size() + 1);
      value_width = std::max(value_width, ValueText(figure).size());
    }
    const size_t used = title_width + value_width + 3;
    const size_t chart_width = width / columns - std::min(width / columns, used);
    for (size_t i = 0; const Figure& figure : column) {
      lines[i].insert(lines[i].end(),
                      {{Left(std::string(figure.spec->title), title_width), Style::kHeading},
                       {Right(ValueText(figure), value_width) + " ", StyleOf(figure)},
                       {Sparkline(figure, chart_width) + "  ", Style::kChart}});
      ++i;
    }
  }
  return lines;
}

Lines FigureLines(std::span<const Figure> figures, size_t width) {
  Lines lines;
  size_t used = width;
  for (const Figure& figure : figures) {
    const std::string title = std::string(figure.spec->title) + " ";
    const std::string value = ValueText(figure);
    if (used + title.size() + value.size() > width) {
      lines.emplace_back();
      used = 0;
    }
    lines.back().insert(lines.back().end(),
                        {{title, Style::kHeading}, {value, StyleOf(figure)}, {"   "}});
    used += title.size() + value.size() + 3;
  }
  for (Line& line : lines) line.pop_back();
  return lines;
}

}  // namespace

Lines VmBody(const Summary& summary, Size size, bool has_charts) {
  Lines lines;
  for (const std::string& note : summary.notes) lines.push_back({{note, Style::kNotable}});
  const Lines figures = has_charts
                            ? ChartLines(summary.figures, size.columns)
                            : FigureLines(summary.figures, std::min(size.columns, kWidestFigures));
  lines.insert(lines.end(), figures.begin(), figures.end());
  if (!summary.sections.empty() && lines.size() + 1 < size.rows) {
    if (!lines.empty()) lines.emplace_back();
    const Lines rows = SectionLines(summary.sections, {size.columns, size.rows - lines.size()});
    lines.insert(lines.end(), rows.begin(), rows.end());
  }
  lines.resize(std::min(lines.size(), size.rows));
  for (Line& line : lines) line = CutLine(std::move(line), size.columns);
  return lines;
}

Lines VmScreen(const Summary& summary, Size size, bool has_charts) {
  if (size.rows == 0) return {};
  const std::string state = StateText(summary);
  const size_t room = size.columns - std::min(size.columns, state.size() + 2);
  const Line heading = {{Cut(TitleOf(summary), room) + "  ", Style::kHeading},
                        {state, summary.IsInTrouble() ? Style::kAlarm : Style::kPlain}};
  Lines lines = VmBody(summary, {size.columns, size.rows - 1}, has_charts);
  lines.insert(lines.begin(), CutLine(heading, size.columns));
  return lines;
}

}  // namespace vmpulse::screen
