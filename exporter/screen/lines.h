// Lines of styled text, which fit a width.
#ifndef VMPULSE_SCREEN_LINES_H_
#define VMPULSE_SCREEN_LINES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::screen {

enum class Style { kPlain, kDim, kHeading, kChart, kNotable, kAlarm, kSelected };

// The text is printable UTF-8.
struct Span {
  std::string text;
  Style style = Style::kPlain;
};
using Line = std::vector<Span>;
using Lines = std::vector<Line>;

struct Size {
  static constexpr size_t kUnlimited = 10'000;
  size_t columns = kUnlimited;
  size_t rows = kUnlimited;
};

// Returns how many columns of a terminal the text takes.
size_t WidthOf(std::string_view text);

// Cuts a text that is too wide, and ends it with an ellipsis.
std::string Cut(std::string text, size_t width);
Line CutLine(Line line, size_t width);

// These cut or pad a text to exactly that width.
std::string Left(std::string text, size_t width);
std::string Right(std::string text, size_t width);

std::string PlainText(const Lines& lines);

}  // namespace vmpulse::screen

#endif  // VMPULSE_SCREEN_LINES_H_
