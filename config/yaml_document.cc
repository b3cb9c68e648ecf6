#include "config/yaml_document.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>
#include <sstream>
#include <stdexcept>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse::config {
namespace {

// Twice what the longest lists of every key hold. yaml-cpp takes up to 1 KiB for each.
constexpr int kMaxValues = 8192;

// YAML::Load ignores whatever follows the first document, and YAML::LoadAll never returns from a
// stray comma. This notices both, and too many values, before any tree is built.
class DocumentCounter : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > 2) Refuse(mark);  // a second may be the empty one after a final "---"
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                const std::string&) override {
    OnContent(mark);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    OnContent(mark);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    OnContent(mark);
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t) override { Count(mark); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override { Count(mark); }
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

 private:
  [[noreturn]] static void Refuse(const YAML::Mark& mark) {
    throw YAML::ParserException(mark, "stray text or a second document after the settings");
  }
  void OnContent(const YAML::Mark& mark) {
    if (documents_ > 1) Refuse(mark);
    Count(mark);
  }
  void Count(const YAML::Mark& mark) {
    if (++values_ > kMaxValues)
      throw std::length_error(
          fmt::format("{}: more than {} keys and values", mark.line + 1, kMaxValues));
  }

  int documents_ = 0;
  int values_ = 0;
};

struct Slip {
  const char* pattern;  // of the line at which the parser stopped
  const char* advice;
};

constexpr auto kSlips = std::to_array<Slip>({
    {R"(^ *\t)", "indent with spaces, not tabs"},
    {R"(^\s*```)", "remove the ``` lines around the settings"},
    {R"(\[[0-9a-fA-F:]*\]:)", R"(quote an IPv6 address: "[::1]:10137")"},
    {R"(([-:,] +|\[)\*)", "quote a value that starts with *. In a pattern, any text is .*"},
});

// yaml-cpp's message, or a plainer one for the usual slips.
std::string Cause(const YAML::Exception& error, const std::string& text, Secrecy secrecy) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "a quote on this line or an earlier one is never closed";
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= error.mark.line + 1; ++number) {
    std::getline(lines, line);
    // The parser takes it for part of a word, and stops only on a later line.
    if (RE2::PartialMatch(line, R"(^[^#'"]*[-:]\x{a0})")) {
      return fmt::format("line {} holds a no-break space. Use a plain one", number);
    }
  }
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) &&
      line.find('\\') != std::string::npos) {
    return "put a value that holds a backslash in single quotes, not double";
  }
  for (const auto& [pattern, advice] : kSlips) {
    if (RE2::PartialMatch(line, pattern)) return advice;
  }
  // What follows a colon in yaml-cpp's message is a piece of the file.
  if (secrecy == Secrecy::kSecret) return error.msg.substr(0, error.msg.find(':'));
  return fmt::format("{} near \"{:.40}\"", error.msg, Trim(line));
}

}  // namespace

YAML::Node ParseYamlDocument(const std::string& path, std::string text, Secrecy secrecy) {
  if (text.size() > kMaxYamlBytes) {
    throw std::runtime_error(fmt::format("{}: larger than {} KiB", path, kMaxYamlBytes >> 10));
  }
  // YAML allows lines to end in CR alone, but yaml-cpp would read such a file as one line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    // yaml-cpp misses a quote that is never closed if the file ends in a newline.
    std::istringstream stream(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
    YAML::Parser parser(stream);
    DocumentCounter counter;
    while (parser.HandleNextDocument(counter)) {
    }
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(fmt::format("{}:{}: not valid YAML: {}", path,
                                         std::max(error.mark.line, 0) + 1,
                                         Cause(error, text, secrecy)));
  } catch (const std::length_error& error) {
    throw std::runtime_error(fmt::format("{}:{}", path, error.what()));
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(fmt::format("{}: {}", path, ErrorText(ENOMEM)));
  }
}

}  // namespace vmpulse::config
