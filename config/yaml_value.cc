#include "config/yaml_value.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <sstream>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse::config {
namespace {

constexpr size_t kMaxItems = 256;
constexpr int kMaxValues = 8192;  // yaml-cpp takes up to 1 KiB for each.

// YAML::Load ignores whatever follows the first document, and YAML::LoadAll never returns after a
// stray comma. This handler refuses both, and too many values, before any tree is built.
struct DocumentChecker : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  // A second document is allowed if it is empty, as after a final "---".
  void OnDocumentStart(Mark mark) override { Count(mark, ++documents > 2); }
  void OnScalar(Mark mark, Text, YAML::anchor_t, Text) override { Count(mark, documents > 1); }
  void OnSequenceStart(Mark mark, Text, YAML::anchor_t, Style) override {
    Count(mark, documents > 1);
  }
  void OnMapStart(Mark mark, Text, YAML::anchor_t, Style) override { Count(mark, documents > 1); }
  void OnNull(Mark mark, YAML::anchor_t) override { Count(mark, false); }
  void OnAlias(Mark mark, YAML::anchor_t) override { Count(mark, false); }
  void OnDocumentEnd() override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

  void Count(Mark mark, bool is_stray) {
    if (is_stray) throw YAML::ParserException(mark, "stray text or a second document");
    if (++events - documents > kMaxValues) {
      throw std::length_error(
          fmt::format("{}: more than {} keys and values", mark.line + 1, kMaxValues));
    }
  }

  int documents = 0;
  int events = 0;
};

// yaml-cpp's message does not name an invisible character, and a secret line cannot be shown. So
// those causes are added to it. The parser may stop some lines after the cause.
std::string DescribeSyntaxError(const YAML::Exception& error, std::string_view text,
                                Secrecy secrecy) {
  std::string_view line;
  std::string hint;
  for (int number = 1; number <= error.mark.line + 1 && !text.empty(); ++number) {
    line = TakeUntil(text, '\n');
    for (const auto& [pattern, cause] : {std::pair(R"(^ *\t\s*[^\s#])", "is indented with a tab"),
                                         {R"(^[^#'"]*[-:]\x{a0})", "holds a no-break space"},
                                         {R"(^\s*```)", "is a Markdown code fence"}}) {
      if (hint.empty() && RE2::PartialMatch(std::string(line), pattern)) {
        hint = fmt::format(". Line {} {}", number, cause);
      }
    }
  }
  if (hint.empty() && line.find_first_of("[*\\") != std::string_view::npos) {
    hint = ". A value that holds [, * or \\ needs single quotes";
  }
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "a quote on this line or an earlier one is never closed";
  // What follows a colon in yaml-cpp's message is a piece of the file.
  if (secrecy == Secrecy::kSecret) return error.msg.substr(0, error.msg.find(':')) + hint;
  return fmt::format("{} near \"{:.40}\"{}", error.msg, Trim(line), hint);
}

}  // namespace

YamlValue YamlValue::Parse(const std::string& path, std::string text, Secrecy secrecy) {
  if (text.size() > kMaxYamlBytes) {
    throw std::runtime_error(fmt::format("{}: larger than {} KiB", path, kMaxYamlBytes >> 10));
  }
  // YAML allows lines to end in CR alone, but yaml-cpp would read such a file as one line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    // yaml-cpp misses a quote that is never closed if the file ends in a newline.
    std::istringstream stream(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
    YAML::Parser parser(stream);
    for (DocumentChecker checker; parser.HandleNextDocument(checker);) {
    }
    const YAML::Node document = YAML::Load(text);
    return {document, path, std::max(document.Mark().line, 0) + 1, "", secrecy};
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(fmt::format("{}:{}: not valid YAML: {}", path,
                                         std::max(error.mark.line, 0) + 1,
                                         DescribeSyntaxError(error, text, secrecy)));
  } catch (const std::length_error& error) {
    throw std::runtime_error(fmt::format("{}:{}", path, error.what()));
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(fmt::format("{}: {}", path, ErrorText(ENOMEM)));
  }
}

YamlValue YamlValue::Child(const YAML::Node& node, int line, const std::string& key) const {
  // If the space is missing, as in {alice:HASH}, the secret is part of the key.
  const bool hide = secrecy_ == Secrecy::kSecret && !RE2::FullMatch(key, R"([\w.@-]{0,32})");
  const char* dot = key_.empty() || key.empty() ? "" : ".";
  return {node, file_, line, key_ + dot + (hide ? "(not shown)" : key), secrecy_};
}

void YamlValue::ReadFields(const std::vector<Field>& fields) const {
  for (const auto& [key, value] : Entries()) {
    const auto field = std::ranges::find(fields, key, &Field::key);
    if (field == fields.end()) {
      std::vector<std::string_view> keys(fields.size());
      std::ranges::transform(fields, keys.begin(), &Field::key);
      value.Fail(fmt::format("unknown key. The keys here are {}", fmt::join(keys, ", ")));
    }
    field->read(value);
  }
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::Entries() const {
  if (IsEmpty()) return {};
  if (node_.IsScalar()) static_cast<void>(Text());  // It throws if it finds a more exact cause.
  if (!node_.IsMap())
    Fail(R"(expected lines of the form "key: value", with a space after the colon)");
  if (node_.size() > kMaxItems) Fail(fmt::format("more than {} keys", kMaxItems));
  std::vector<std::pair<std::string, YamlValue>> entries;
  std::map<std::string, int> lines;
  for (const auto& entry : node_) {
    // This is the key's line, because yaml-cpp places an empty value where the next key starts.
    const int line = entry.first.Mark().line + 1;
    const std::string key = Child(entry.first, line).Text();
    const YamlValue& value = entries.emplace_back(key, Child(entry.second, line, key)).second;
    if (const auto [first, is_new] = lines.emplace(key, line); !is_new) {
      value.Fail(fmt::format("duplicate key, first given on line {}", first->second));
    }
  }
  return entries;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (IsEmpty()) return {};
  // YAML reads a mistyped list, such as "a, b" or "-a", as one unquoted value, whose tag is "?".
  if (node_.IsScalar() && node_.Tag() == "?" &&
      RE2::PartialMatch(Text(), R"(^[\p{Pd}•]|,[^\d}])")) {
    FailValue(
        R"(write a list as [a, b] or as lines that start with "- ". Quote it if it is one value)");
  }
  if (!node_.IsSequence()) return {*this};
  if (node_.size() > kMaxItems) Fail(fmt::format("more than {} items", kMaxItems));
  std::vector<YamlValue> items;
  for (const YAML::Node& item : node_) {
    items.push_back(Child(item, item.IsNull() ? line_ : item.Mark().line + 1));
  }
  return items;
}

std::string YamlValue::Text(size_t max_bytes) const {
  if (IsBlank()) Fail("a value is missing");
  if (!node_.IsScalar()) Fail("expected one value. Quote it if it holds brackets or a colon");
  const std::string& text = node_.Scalar();
  if (text.size() > max_bytes) Fail(fmt::format("longer than {} bytes", max_bytes));
  if (!utf8::is_valid(text.begin(), text.end())) Fail("not valid UTF-8. Save the file as UTF-8");
  // These come with text that is pasted from a web page, and would silently change a name.
  if (node_.Tag() == "?" && RE2::PartialMatch(text, R"(^[“‘]|[\x{a0}\x{200b}\x{2060}\x{feff}])")) {
    FailValue("it holds a curly quote, a no-break space or an invisible character. Type it again");
  }
  if (node_.Tag().size() > 1 && node_.Tag().starts_with('!')) {
    Fail("a tag that starts with ! has no meaning here. Quote it if it is part of the value");
  }
  return text;
}

std::string YamlValue::Path() const {
  if (Text().starts_with('~')) Fail("~ is not expanded here. Write the path in full");
  return std::filesystem::path(file_).parent_path() / Text();
}

bool YamlValue::Flag() const {
  bool flag = false;
  if (!YAML::convert<bool>::decode(YAML::Node(Text()), flag)) FailValue("expected true or false");
  return flag;
}

size_t YamlValue::Choice(std::span<const std::string_view> choices) const {
  const auto choice = std::ranges::find_if(choices, std::bind_front(EqualsIgnoringCase, Text()));
  if (choice == choices.end()) FailValue(fmt::format("expected {}", fmt::join(choices, " or ")));
  return static_cast<size_t>(choice - choices.begin());
}

std::string YamlValue::Where() const {
  return fmt::format("{}:{}{}{}", file_, line_, key_.empty() ? "" : ": ", key_);
}

void YamlValue::Fail(std::string_view message) const {
  throw std::runtime_error(fmt::format("{}: {}", Where(), message));
}

void YamlValue::FailValue(std::string_view reason) const {
  if (secrecy_ == Secrecy::kSecret) Fail(reason);
  Fail(fmt::format("bad value \"{}\": {}", node_.Scalar(), reason));
}

}  // namespace vmpulse::config
