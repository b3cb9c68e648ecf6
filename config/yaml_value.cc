#include "config/yaml_value.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "common/text.h"

namespace vmpulse::config {
namespace {

using NodeKind = yaml::Node::Kind;

constexpr size_t kMaxItems = 256;
constexpr size_t kMaxValues = 8192;

}  // namespace

YamlValue YamlValue::Parse(const std::string& path, std::string text, Secrecy secrecy) {
  const yaml::NodePointer document =
      yaml::ParseDocument(path, std::move(text), kMaxValues, secrecy);
  return {document, path, document->line, "", secrecy};
}

YamlValue YamlValue::Child(const yaml::NodePointer& node, int line, const std::string& key) const {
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
  // This throws if it finds a more exact cause.
  if (node_->kind == NodeKind::kScalar) static_cast<void>(Text());
  if (node_->kind != NodeKind::kMap)
    Fail(R"(expected lines of the form "key: value", with a space after the colon)");
  const std::vector<yaml::NodePointer>& children = node_->children;
  if (children.size() / 2 > kMaxItems) Fail(fmt::format("more than {} keys", kMaxItems));
  std::vector<std::pair<std::string, YamlValue>> entries;
  std::map<std::string, int> lines;
  for (size_t i = 0; i + 1 < children.size(); i += 2) {
    // This is the key's line, because yaml-cpp places an empty value where the next key starts.
    const int line = children[i]->line;
    const std::string key = Child(children[i], line).Text();
    const YamlValue& value = entries.emplace_back(key, Child(children[i + 1], line, key)).second;
    if (const auto [first, is_new] = lines.emplace(key, line); !is_new) {
      value.Fail(fmt::format("duplicate key, first given on line {}", first->second));
    }
  }
  return entries;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (IsEmpty()) return {};
  // YAML reads a mistyped list, such as "a, b" or "-a", as one unquoted value.
  if (node_->IsPlain() && RE2::PartialMatch(Text(), R"(^[\p{Pd}•]|,[^\d}])")) {
    FailValue(
        R"(write a list as [a, b] or as lines that start with "- ". Quote it if it is one value)");
  }
  if (node_->kind != NodeKind::kList) return {*this};
  if (node_->children.size() > kMaxItems) Fail(fmt::format("more than {} items", kMaxItems));
  std::vector<YamlValue> items;
  for (const yaml::NodePointer& item : node_->children) {
    items.push_back(Child(item, item->kind == NodeKind::kNull ? line_ : item->line));
  }
  return items;
}

std::string YamlValue::Text(size_t max_bytes) const {
  if (IsBlank()) Fail("a value is missing");
  if (node_->kind != NodeKind::kScalar)
    Fail("expected one value. Quote it if it holds brackets or a colon");
  const std::string& text = node_->text;
  if (text.size() > max_bytes) Fail(fmt::format("longer than {} bytes", max_bytes));
  if (!utf8::is_valid(text.begin(), text.end())) Fail("not valid UTF-8. Save the file as UTF-8");
  // These come with text that is pasted from a web page, and would silently change a name.
  if (node_->IsPlain() && RE2::PartialMatch(text, R"(^[“‘]|[\x{a0}\x{200b}\x{2060}\x{feff}])")) {
    FailValue("it holds a curly quote, a no-break space or an invisible character. Type it again");
  }
  if (node_->tag.size() > 1 && node_->tag.starts_with('!')) {
    Fail("a tag that starts with ! has no meaning here. Quote it if it is part of the value");
  }
  return text;
}

std::string YamlValue::Path() const {
  if (Text().starts_with('~')) Fail("~ is not expanded here. Write the path in full");
  return std::filesystem::path(file_).parent_path() / Text();
}

bool YamlValue::Flag() const {
  const std::string text = Text();
  if (RE2::FullMatch(text, "(?i)y|yes|true|on")) return true;
  if (!RE2::FullMatch(text, "(?i)n|no|false|off")) FailValue("expected true or false");
  return false;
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
  Fail(fmt::format("bad value \"{}\": {}", node_->text, reason));
}

}  // namespace vmpulse::config
