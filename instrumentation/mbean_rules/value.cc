#include "mbean_rules/value.h"

#include <utf8.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

using NodeKind = yaml::Node::Kind;

constexpr size_t kMaxWarnings = 50;

// If the space is missing, as in {password:SECRET}, the secret is part of the key.
std::string ShownKey(const std::string& key) {
  const auto is_plain = [](char c) {
    return (ToLower(c) >= 'a' && ToLower(c) <= 'z') || (c >= '0' && c <= '9') ||
           std::string_view("_-.$").find(c) != std::string_view::npos;
  };
  return !key.empty() && key.size() <= 40 && std::ranges::all_of(key, is_plain) ? key : "(a key)";
}

}  // namespace

Value Value::Entry(const yaml::Node& key, const yaml::Node& value) const {
  Value entry(*source_, value);
  entry.key_ = &key;
  entry.line_ = key.line;
  entry.key_path_ = key_path_ + (key_path_.empty() ? "" : ".") + ShownKey(key.text);
  return entry;
}

// The depth of the document bounds the recursion.
std::vector<Value> Value::Entries() const {  // NOLINT(misc-no-recursion)
  if (node_->kind != NodeKind::kMap) {
    Fail(R"(expected lines of the form "key: value", with a space after the colon)");
  }
  std::vector<Value> entries;
  std::vector<Value> merged;
  std::map<std::string_view, size_t> places;
  for (size_t i = 0; i + 1 < node_->children.size(); i += 2) {
    const yaml::Node& key = *node_->children[i];
    Value entry = Entry(key, *node_->children[i + 1]);
    if (key.IsPlain() && key.text == "<<") {
      entry.key_path_ = key_path_;
      const bool is_list = entry.node_->kind == NodeKind::kList;
      for (const Value& other : is_list ? entry.Items() : std::vector{entry}) {
        std::ranges::move(other.Entries(), std::back_inserter(merged));
      }
    } else if (const auto [place, is_new] = places.emplace(key.text, entries.size()); is_new) {
      entries.push_back(entry);
    } else {
      std::exchange(entries[place->second], entry)
          .Warn("has no effect, since it is given again below");
    }
  }
  for (const Value& entry : merged) {
    if (places.emplace(entry.key_->text, entries.size()).second) entries.push_back(entry);
  }
  return entries;
}

void Value::ReadFields(const std::vector<Field>& fields) const {
  for (const Value& entry : Entries()) {
    const std::string& key = entry.key_->text;
    if (const auto field = std::ranges::find(fields, key, &Field::key); field != fields.end()) {
      field->read(entry);
      continue;
    }
    if (!std::ranges::all_of(key, [](char c) { return (c & 0x80) == 0; })) {
      entry.Warn("has no effect. It holds a no-break space or another character outside ASCII");
      continue;
    }
    const auto similar = std::ranges::find_if(fields, [&key](const Field& field) {
      return key.size() > 3 && EqualsIgnoringCase(field.key.substr(0, key.size()), key);
    });
    entry.Warn(
        "has no effect, since jmx_exporter has no such key here" +
        (similar == fields.end() ? "" : ". Did you mean " + std::string(similar->key) + "?"));
  }
}

bool Value::Has(std::string_view key) const {
  return std::ranges::any_of(Entries(), [key](const Value& e) { return e.key_->text == key; });
}

Value Value::Key() const {
  Value key = *this;
  key.node_ = key_;
  return key;
}

std::vector<Value> Value::Items() const {
  if (IsNull()) Fail("the list is missing. Write [] for an empty one, or remove the key");
  if (node_->kind != NodeKind::kList)
    Fail(R"(expected a list: [a, b], or lines that start with "- ")");
  std::vector<Value> items;
  for (const yaml::NodePointer& node : node_->children) {
    Value& item = items.emplace_back(*source_, *node);
    item.key_path_ = key_path_;
    if (item.IsNull()) item.line_ = line_;
  }
  return items;
}

Scalar Value::Typed() const {
  if (IsNull()) Fail("a value is missing");
  if (node_->kind != NodeKind::kScalar) {
    Fail("expected one value. Quote it if it holds brackets or a colon");
  }
  const std::string& text = node_->text;
  if (!utf8::is_valid(text.begin(), text.end()) || text.find('\0') != std::string::npos) {
    Fail("not valid UTF-8. Save the file as UTF-8");
  }
  if (node_->IsPlain() && (text.starts_with("“") || text.starts_with("‘"))) {
    Warn("starts with a curly quote, which YAML takes as part of the value");
  }
  const std::string_view type = After(node_->tag, "tag:yaml.org,2002:");
  if (node_->tag == "!" || type == "str") return text;
  if (!node_->IsPlain() && type != "bool" && type != "int" && type != "float") {
    Fail("a tag that starts with ! has no meaning here. Quote it if it is part of the value");
  }
  return ResolveScalar(text);
}

bool Value::Flag() const {
  const Scalar scalar = Typed();
  if (!std::holds_alternative<bool>(scalar)) Fail("expected true or false, without quotes");
  return std::get<bool>(scalar);
}

int Value::Integer() const {
  const Scalar scalar = Typed();
  const auto* integer = std::get_if<int64_t>(&scalar);
  if (integer == nullptr || !std::in_range<int>(*integer)) {
    Fail("expected a whole number up to 2147483647, without quotes or a unit");
  }
  return static_cast<int>(*integer);
}

std::string Value::Text() const {
  if (!std::holds_alternative<std::string>(Typed())) {
    Fail("expected text, but YAML reads this as a number or a boolean. Put it in quotes");
  }
  return node_->text;
}

std::optional<std::string> Value::OptionalText() const {
  return IsNull() ? std::nullopt : std::optional(Text());
}

std::vector<std::string> Value::Texts() const {
  std::vector<std::string> texts;
  for (const Value& item : Items()) {
    // jmx_exporter accepts items of other types in these lists, but they equal no name.
    if (!item.IsNull() && std::holds_alternative<std::string>(item.Typed())) {
      texts.push_back(item.Text());
    } else {
      item.Warn("an item that is empty, a number or a boolean has no effect. Put it in quotes");
    }
  }
  return texts;
}

std::string Value::Printed() const { return IsNull() ? "null" : ToJavaText(Typed()); }

std::string Value::WithKey(std::string_view message) const {
  return key_path_ + (key_path_.empty() ? "" : ": ") + std::string(message);
}

void Value::Fail(std::string_view message) const {
  throw std::runtime_error(source_->path + ":" + std::to_string(line_) + ": " + WithKey(message));
}

void Value::Warn(std::string_view message) const {
  std::vector<std::string>& warnings = source_->warnings;
  if (warnings.size() > kMaxWarnings || !source_->warned.insert(WithKey(message)).second) return;
  const bool is_last = warnings.size() == kMaxWarnings;
  warnings.push_back(source_->path + ":" + std::to_string(line_) + ": " +
                     (is_last ? "further warnings are left out" : WithKey(message)));
}

}  // namespace vmpulse::mbean_rules
