// Regular expressions that must match a whole name, as in Prometheus' relabelling.
#ifndef VMPULSE_CONFIG_PATTERN_H_
#define VMPULSE_CONFIG_PATTERN_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace vmpulse::config {

// Immutable, and cheap to copy.
class Pattern {
 public:
  // Throws std::invalid_argument with the reason.
  explicit Pattern(const std::string& text);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool Matches(std::string_view name) const;

  // If the name matches, returns the replacement, in which $1 or ${1} stands for the first group.
  [[nodiscard]] std::optional<std::string> Replace(std::string_view name,
                                                   std::string_view replacement) const;

  // Throws std::invalid_argument if a $ in the replacement names no group.
  void CheckReplacement(std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

struct Filter {
  std::vector<Pattern> include;  // An empty list includes everything.
  std::vector<Pattern> exclude;

  [[nodiscard]] bool Excludes(std::string_view name) const;
  [[nodiscard]] bool Accepts(std::string_view name) const;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_PATTERN_H_
