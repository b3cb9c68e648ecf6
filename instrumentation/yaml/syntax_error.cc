#include "yaml/syntax_error.h"

#include "common/text.h"

namespace vmpulse::yaml {
namespace {

// Returns what is wrong with a line that looks right, or nothing.
std::string_view HiddenFlaw(std::string_view line) {
  const std::string_view content = Trim(line);
  if (content.empty() || content.starts_with('#')) return "";
  if (line[line.find_first_not_of(' ')] == '\t') return "is indented with a tab";
  const std::string_view unquoted = line.substr(0, line.find_first_of("#'\""));
  for (const std::string_view mark : {"-\u00a0", ":\u00a0"}) {
    if (unquoted.find(mark) != std::string_view::npos) return "holds a no-break space";
  }
  return content.starts_with("```") ? "is a Markdown code fence" : "";
}

// Returns at most 40 bytes of the line, cut between two characters.
std::string Excerpt(std::string_view line) {
  size_t size = std::min<size_t>(line.size(), 40);
  while (size > 0 && size < line.size() && (line[size] & 0xc0) == 0x80) --size;
  return std::string(line.substr(0, size));
}

}  // namespace

std::string DescribeSyntaxError(const std::string& message, std::string_view text, int line_number,
                                Secrecy secrecy) {
  std::string_view line;
  std::string hint;
  // The parser may stop some lines after the cause.
  for (int number = 1; number <= line_number && !text.empty(); ++number) {
    line = TakeUntil(text, '\n');
    if (const std::string_view flaw = HiddenFlaw(line); hint.empty() && !flaw.empty()) {
      hint = ". Line " + std::to_string(number) + " " + std::string(flaw);
    }
  }
  if (hint.empty() && line.find_first_of("[*\\") != std::string_view::npos) {
    hint = ". A value that holds [, * or \\ needs single quotes";
  }
  // What follows a colon in yaml-cpp's message is a piece of the file.
  if (secrecy == Secrecy::kSecret) return message.substr(0, message.find(':')) + hint;
  return message + " near \"" + Excerpt(Trim(line)) + "\"" + hint;
}

}  // namespace vmpulse::yaml
