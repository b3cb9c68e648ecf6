#include "screen/rows.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "summary/words.h"

namespace vmpulse::screen {
namespace {

using summary::RowText;
using summary::Section;

constexpr size_t kTitleWidth = 14;
constexpr size_t kValueWidth = 14;

// Turns "org.acme.Pool.take" into "o.a.Pool.take", or without initials into "Pool.take". A package
// starts with a small letter.
std::string WithShortPackages(std::string_view name, bool has_initials) {
  std::string shorter;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    if (name[0] < 'a' || name[0] > 'z' || name.substr(0, dot).find(' ') < dot) break;
    if (std::ranges::none_of(name.substr(dot), [](char c) { return c >= 'A' && c <= 'Z'; })) break;
    if (has_initials) shorter.append(1, name[0]).append(".");
    name.remove_prefix(dot + 1);
  }
  return shorter.append(name);
}

// The subject is the last part to be shortened.
RowText Fitted(RowText text, size_t width) {
  for (const bool has_initials : {true, false}) {
    for (std::string* part : {&text.detail, &text.site}) {
      if (WidthOf(text.Joined()) > width) *part = WithShortPackages(*part, has_initials);
    }
  }
  if (WidthOf(text.subject) > width * 3 / 4 && WidthOf(text.Joined()) > width) {
    text.subject = WithShortPackages(text.subject, true);
  }
  // The class of an exception or a lock tells more than a cut name in a library.
  if (WidthOf(text.Joined()) > width && !text.detail.empty()) text.site.clear();
  return text;
}

std::vector<size_t> ShareRows(std::span<const Section> sections, size_t room) {
  std::vector<size_t> order(sections.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](size_t i) { return sections[i].rows.front().is_notable; });
  std::vector<size_t> counts(sections.size());
  for (size_t before = 0; room != before;) {
    before = room;
    for (const size_t i : order) {
      if (room == 0 || counts[i] == sections[i].rows.size()) continue;
      ++counts[i];
      --room;
    }
  }
  return counts;
}

}  // namespace

Line RowLine(const Section& section, size_t row, size_t trend_width, size_t width) {
  const summary::Row& shown = section.rows[row];
  const Style style = shown.is_notable ? Style::kNotable : Style::kPlain;
  const std::string trend =
      trend_width == 0 ? "" : " " + Right(TrendText(section, shown), trend_width);
  const size_t used = kTitleWidth + kValueWidth + WidthOf(trend) + 2;
  const RowText text = Fitted(TextOf(shown), width - std::min(width, used));
  return CutLine(
      {{Left(row == 0 ? std::string(section.topic->title) : "", kTitleWidth), Style::kHeading},
       {Right(ValueText(section, shown), kValueWidth) + trend + "  ", style},
       {text.subject, style},
       {text.Joined().substr(text.subject.size()), Style::kDim}},
      width);
}

Lines SectionLines(std::span<const Section> sections, Size room) {
  const std::vector<size_t> counts = ShareRows(sections, room.rows);
  size_t trend_width = 0;
  for (size_t i = 0; i < sections.size(); ++i) {
    for (size_t row = 0; row < counts[i]; ++row) {
      trend_width = std::max(trend_width, TrendText(sections[i], sections[i].rows[row]).size());
    }
  }
  Lines lines;
  for (size_t i = 0; i < sections.size(); ++i) {
    for (size_t row = 0; row < counts[i]; ++row) {
      lines.push_back(RowLine(sections[i], row, trend_width, room.columns));
    }
  }
  return lines;
}

}  // namespace vmpulse::screen
