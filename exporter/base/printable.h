// Making any bytes safe to show in a terminal, a label or a log.
#ifndef VMPULSE_BASE_PRINTABLE_H_
#define VMPULSE_BASE_PRINTABLE_H_

#include <string>
#include <string_view>

namespace vmpulse {

// What to do with newlines, tabs, and the Unicode characters that break or reorder a line.
enum class Whitespace { kEscape, kKeep };

// Returns valid UTF-8, in which control characters and stray bytes are spelled \xNN.
std::string Printable(std::string_view bytes, Whitespace whitespace = Whitespace::kEscape);

// Escapes backslash, double quote and newline, as both a label value and a JSON string need.
void AppendEscaped(std::string& out, std::string_view printable);

}  // namespace vmpulse

#endif  // VMPULSE_BASE_PRINTABLE_H_
