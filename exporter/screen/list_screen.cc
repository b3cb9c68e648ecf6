#include "screen/list_screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <tuple>

#include "base/enum_name.h"
#include "base/printable.h"
#include "screen/rows.h"
#include "summary/words.h"

namespace vmpulse::screen {
namespace {

using summary::Summary;

constexpr std::array<std::string_view, 5> kListedFigures = {"cpu", "heap", "pauses", "blocked",
                                                            "exceptions"};
constexpr std::array<std::string_view, 8> kListHeadings = {
    "VM", "PID", "STATE", "CPU", "HEAP", "PAUSES", "BLOCKED", "EXCEPTIONS"};
constexpr size_t kLeastNameWidth = 12;

using Widths = std::array<size_t, kListHeadings.size()>;

// A dead VM's totals would not suit the columns.
const summary::Figure* LiveFigure(const Summary& summary, std::string_view key) {
  const auto found = std::ranges::find(
      summary.figures, key, [](const summary::Figure& figure) { return figure.spec->key; });
  return summary.IsDead() || found == summary.figures.end() ? nullptr : &*found;
}

Line CellsOf(const Summary& summary) {
  Line cells = {{Printable(summary.name)},
                {summary.pid},
                {std::string(NameOf(summary::kHealthNames, summary.health)),
                 summary.IsInTrouble() ? Style::kAlarm : Style::kPlain}};
  for (const std::string_view key : kListedFigures) {
    const summary::Figure* figure = LiveFigure(summary, key);
    if (figure == nullptr || !figure->value) {
      cells.push_back({"-", Style::kDim});
    } else {
      cells.push_back({NumberText(*figure), figure->is_notable ? Style::kNotable : Style::kPlain});
    }
  }
  return cells;
}

Widths WidthsOf(const Lines& rows, size_t width) {
  Widths widths{};
  for (const Line& cells : rows) {
    for (size_t i = 0; i < cells.size(); ++i)
      widths.at(i) = std::max(widths.at(i), WidthOf(cells[i].text));
  }
  size_t others = 0;
  for (size_t i = 1; i < widths.size(); ++i) others += widths.at(i) + 2;
  widths[0] = std::min(widths[0], std::max(kLeastNameWidth, width - std::min(width, others)));
  return widths;
}

Line Aligned(Line cells, const Widths& widths, bool is_selected) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto align = i == 0 || i == 2 ? Left : Right;
    cells[i].text = (i == 0 ? "" : "  ") + align(cells[i].text, widths.at(i));
    if (is_selected) cells[i].style = Style::kSelected;
  }
  return cells;
}

size_t CountNotable(const Summary& summary) {
  const auto is_notable = [](const summary::Section& section) {
    return section.rows.front().is_notable;
  };
  return summary.IsDead()
             ? 0
             : static_cast<size_t>(std::ranges::count_if(summary.sections, is_notable));
}

// Notable rows may take half of the screen from a long list.
size_t RoomForVms(std::span<const Summary> summaries, size_t rows) {
  size_t wanted = 0;
  for (const Summary& summary : summaries) {
    if (const size_t notable = CountNotable(summary)) wanted += 2 + notable;
  }
  return rows - std::min(rows, 1 + std::min(wanted, rows / 2));
}

// Adds the VM's name and the first row of each notable section, if there is room for two lines.
void AddNotable(const Summary& summary, Size size, Lines& lines) {
  std::vector<summary::Section> notable;
  for (const summary::Section& section : summary.sections) {
    if (section.rows.front().is_notable) notable.emplace_back(section).rows.resize(1);
  }
  if (CountNotable(summary) == 0 || lines.size() + 3 > size.rows) return;
  lines.insert(lines.end(), {{}, {{TitleOf(summary), Style::kHeading}}});
  const Lines rows = SectionLines(notable, {size.columns, size.rows - lines.size()});
  lines.insert(lines.end(), rows.begin(), rows.end());
}

}  // namespace

void SortForList(std::vector<Summary>& summaries) {
  std::ranges::stable_sort(summaries, std::greater(), [](const Summary& summary) {
    const summary::Figure* cpu = LiveFigure(summary, "cpu");
    // Whole percents keep idle VMs from changing places all the time.
    const auto percent = static_cast<int64_t>(100 * (cpu != nullptr ? cpu->value.value_or(0) : 0));
    return std::tuple(summary.IsInTrouble(), CountNotable(summary) > 0, !summary.IsDead(), percent);
  });
}

Lines ListScreen(std::span<const Summary> summaries, Size size, std::optional<size_t> selected) {
  const size_t room = RoomForVms(summaries, size.rows);
  const size_t count =
      summaries.size() <= room ? summaries.size() : room - std::min<size_t>(room, 1);
  const size_t first = std::max(selected.value_or(0) + 1, count) - count;

  Lines rows(1);
  for (const std::string_view heading : kListHeadings) {
    rows[0].push_back({std::string(heading), Style::kHeading});
  }
  for (size_t i = 0; i < count; ++i) rows.push_back(CellsOf(summaries[first + i]));
  const Widths widths = WidthsOf(rows, size.columns);
  Lines lines;
  for (size_t i = 0; i < rows.size(); ++i) {
    lines.push_back(Aligned(rows[i], widths, i > 0 && first + i - 1 == selected));
  }
  if (count < summaries.size()) {
    lines.push_back({{fmt::format("and {} more", summaries.size() - count), Style::kDim}});
  }
  for (const Summary& summary : summaries) AddNotable(summary, size, lines);
  lines.resize(std::min(lines.size(), size.rows));
  for (Line& line : lines) line = CutLine(std::move(line), size.columns);
  return lines;
}

}  // namespace vmpulse::screen
