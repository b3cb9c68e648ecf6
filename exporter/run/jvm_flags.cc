#include "run/jvm_flags.h"

#include <algorithm>
#include <array>

namespace vmpulse::run {

// HotSpot splits the variable at white space, knows both kinds of quote, and has no escape.
std::string QuoteForJvm(std::string_view text) {
  if (text.find_first_of(" \t\n\v\f\r'\"") == std::string_view::npos) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('"'"')" : std::string(1, c);
  return quoted + "'";
}

std::optional<std::string_view> WhyNoAgentPath(std::string_view path) {
  const auto has = [path](std::string_view part) {
    return path.find(part) != std::string_view::npos;
  };
  if (has("=")) return "in -agentpath, an = starts the options";
  constexpr std::array kLinkerTokens = {"$ORIGIN",   "$LIB",   "$PLATFORM",
                                        "${ORIGIN}", "${LIB}", "${PLATFORM}"};
  if (std::ranges::any_of(kLinkerTokens, has)) {
    return "the dynamic linker replaces $ORIGIN, $LIB and $PLATFORM in a library's path";
  }
  return std::nullopt;
}

}  // namespace vmpulse::run
