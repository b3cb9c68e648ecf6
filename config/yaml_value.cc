#include "config/yaml_value.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <numeric>

#include "common/files.h"
#include "common/text.h"
#include "common/units.h"

namespace vmpulse::config {
namespace {

constexpr size_t kMaxItems = 256;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (std::tolower(letter) == std::tolower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

YamlValue YamlValue::Load(const std::string& path) {
  const auto text = ReadFile(path, kMaxYamlBytes + 1);
  if (!text) throw std::runtime_error(fmt::format("{}: {}", path, ErrorText(errno)));
  // It may be a web configuration or a key, given to the wrong flag.
  const bool is_secret = RE2::PartialMatch(*text, "basic_auth_users|tls_server_config|PRIVATE KEY");
  return Parse(path, *text, is_secret ? Secrecy::kSecret : Secrecy::kNone);
}

YamlValue YamlValue::Parse(const std::string& path, const std::string& text, Secrecy secrecy) {
  const YAML::Node document = ParseYamlDocument(path, text, secrecy);
  return {document, path, std::max(document.Mark().line, 0) + 1, "", secrecy};
}

YamlValue YamlValue::Child(const YAML::Node& node, int line, const std::string& key) const {
  // After a slip such as {alice:HASH}, the secret is part of the key.
  const bool hide = secrecy_ == Secrecy::kSecret && !RE2::FullMatch(key, R"([\w.@-]{0,32})");
  const char* dot = key_.empty() || key.empty() ? "" : ".";
  return {node, file_, line, key_ + dot + (hide ? "(not shown)" : key), secrecy_};
}

void YamlValue::ReadFields(const std::vector<Field>& fields) const {
  if (key_list_ != nullptr) {
    for (const Field& field : fields) key_list_->push_back(fmt::format("{}.{}", key_, field.key));
  }
  for (const auto& [key, value] : Entries()) {
    const auto field = std::ranges::find(fields, key, &Field::key);
    if (field == fields.end()) value.Fail(UnknownKey(key, fields));
    field->read(value);
  }
}

std::string YamlValue::UnknownKey(const std::string& key, const std::vector<Field>& fields) const {
  std::vector<std::string> keys;
  keys.reserve(fields.size());
  for (const Field& field : fields) keys.emplace_back(field.key);
  const std::string here = fmt::format("{}", fmt::join(keys, ", "));

  // At the top, it may be a key that belongs in a section. Reading each as empty lists its keys.
  for (const Field& field : key_.empty() ? std::span(fields) : std::span<const Field>()) {
    YamlValue section = Child(YAML::Node(), line_, std::string(field.key));
    section.key_list_ = &keys;
    field.read(section);
  }
  const std::string nearest = std::ranges::min(keys, {}, [&key](std::string_view known) {
    return std::min(EditDistance(key, known), EditDistance(key, known.substr(known.find('.') + 1)));
  });
  if (const size_t dot = nearest.find('.'); dot != std::string::npos) {
    return fmt::format(R"(unknown key. The nearest is "{}", indented under "{}:")",
                       nearest.substr(dot + 1), nearest.substr(0, dot));
  }
  return fmt::format("unknown key. The nearest is \"{}\"; the keys here are {}", nearest, here);
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::Entries() const {
  std::vector<std::pair<std::string, YamlValue>> entries;
  if (IsEmpty()) return entries;
  if (node_.IsScalar()) static_cast<void>(Text());  // which may know a better cause
  if (!node_.IsMap())
    Fail("expected lines of the form \"key: value\", with a space after the colon");
  if (node_.size() > kMaxItems) Fail(fmt::format("more than {} keys", kMaxItems));
  std::map<std::string, int> lines;
  for (const auto& entry : node_) {
    // The key's mark, because an empty value is marked wherever the next one starts.
    const int line = entry.first.Mark().line + 1;
    const std::string key = Child(entry.first, line).Text();
    const YamlValue value = Child(entry.second, line, key);
    if (const auto [first, is_new] = lines.emplace(key, line); !is_new) {
      value.Fail(fmt::format("duplicate key, first given on line {}", first->second));
    }
    entries.emplace_back(key, value);
  }
  return entries;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (IsEmpty()) return {};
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

bool YamlValue::IsBlank() const {
  return IsEmpty() || (node_.IsScalar() && node_.Scalar().empty());
}

std::string YamlValue::Text(size_t max_bytes) const {
  if (IsBlank()) Fail("a value is missing");
  if (!node_.IsScalar()) Fail("expected one value. Quote it if it holds brackets or a colon");
  const std::string& text = node_.Scalar();
  if (text.size() > max_bytes) Fail(fmt::format("longer than {} bytes", max_bytes));
  if (!utf8::is_valid(text.begin(), text.end())) Fail("not valid UTF-8. Save the file as UTF-8");
  // Text pasted from a page or a word processor. Unquoted, it would silently change a name.
  if (node_.Tag() == "?") {
    if (text.starts_with("\u201c") || text.starts_with("\u2018"))
      FailValue("use straight quotes, not curly");
    if (text.find("\u00a0") != std::string::npos)
      FailValue("it holds a no-break space. Use a plain one");
    if (RE2::PartialMatch(text, R"([\x{200b}\x{2060}\x{feff}])"))
      FailValue("it holds an invisible character. Type it again");
  } else if (node_.Tag().size() > 1 && node_.Tag().starts_with('!')) {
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

size_t YamlValue::PositiveNumber() const {
  const size_t number = ParseNumber<uint32_t>(Text()).value_or(0);
  if (number == 0) FailValue("expected a whole number from 1 to 4294967295, in digits alone");
  return number;
}

std::chrono::milliseconds YamlValue::Duration() const {
  const auto duration = ParseDuration(Text());
  if (!duration) FailValue(kExpectedDuration);
  return *duration;
}

size_t YamlValue::Choice(std::span<const std::string_view> choices) const {
  const std::string text = Text();
  const auto choice = std::ranges::find_if(
      choices, [&text](std::string_view name) { return EditDistance(text, name) == 0; });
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
