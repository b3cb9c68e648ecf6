#include "config/yaml_document.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "base/text.h"

namespace vmpulse::config {
namespace {

// YAML::Load ignores whatever follows the first document, and YAML::LoadAll never returns from a
// stray comma. This notices both.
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
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

 private:
  [[noreturn]] static void Refuse(const YAML::Mark& mark) {
    throw YAML::ParserException(mark, "stray text or a second document after the settings");
  }
  void OnContent(const YAML::Mark& mark) const {
    if (documents_ > 1) Refuse(mark);
  }

  int documents_ = 0;
};

// yaml-cpp's message, or a plainer one for the usual slips.
std::string Cause(const YAML::Exception& error, const std::string& text, Secrecy secrecy) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "a quote on this line or an earlier one is never closed";
  std::istringstream lines(text);
  std::string line;
  for (int number = 0; number <= error.mark.line; ++number) std::getline(lines, line);
  if (line.find('\t') < line.find_first_not_of(" \t")) return "indent with spaces, not tabs";
  // What follows a colon in yaml-cpp's message is a piece of the file.
  if (secrecy == Secrecy::kSecret) return error.msg.substr(0, error.msg.find(':'));
  if (line.find("]:") != std::string::npos) return R"(quote an IPv6 address: "[::1]:10137")";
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
  }
}

}  // namespace vmpulse::config
