// Reading a YAML file strictly, with errors that name the file, the line and the key.
#ifndef VMPULSE_CONFIG_YAML_VALUE_H_
#define VMPULSE_CONFIG_YAML_VALUE_H_

#include <cstddef>
#include <functional>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "yaml/document.h"

namespace vmpulse::config {

using yaml::Secrecy;

// Every method throws std::runtime_error if the value is not of the kind that it reads.
class YamlValue {
 public:
  struct Field {
    std::string_view key;
    std::function<void(const YamlValue&)> read;
  };

  // Parses `text`, which is the contents of the file `path`, as exactly one document.
  static YamlValue Parse(const std::string& path, std::string text, Secrecy secrecy);

  // These read a mapping, in which no key may repeat. An empty value is an empty mapping.
  void ReadFields(const std::vector<Field>& fields) const;
  [[nodiscard]] std::vector<std::pair<std::string, YamlValue>> Entries() const;

  // Reads a list. An empty value is an empty list, and any other value is a list of one item.
  [[nodiscard]] std::vector<YamlValue> Items() const;

  [[nodiscard]] bool IsEmpty() const { return node_->kind == yaml::Node::Kind::kNull; }
  [[nodiscard]] bool IsBlank() const {
    return IsEmpty() || (node_->kind == yaml::Node::Kind::kScalar && node_->text.empty());
  }
  [[nodiscard]] std::string Text(size_t max_bytes = 4096) const;
  [[nodiscard]] std::string Path() const;  // A relative path starts at the file's folder.
  [[nodiscard]] bool Flag() const;
  [[nodiscard]] size_t Choice(std::span<const std::string_view> choices) const;  // Ignores case.

  // Calls `parse` with the text, and reports a std::invalid_argument as an error in this value.
  template <typename Parser>
  auto Parsed(Parser parse) const {
    try {
      return parse(Text());
    } catch (const std::invalid_argument& error) {
      FailValue(error.what());
    } catch (const std::bad_alloc&) {
      Fail("there is not enough memory for it");
    }
  }

  [[nodiscard]] std::string Where() const;  // "file:line: key"
  [[noreturn]] void Fail(std::string_view message) const;
  [[noreturn]] void FailValue(std::string_view reason) const;  // Also quotes the value.

 private:
  YamlValue(yaml::NodePointer node, std::string file, int line, std::string key, Secrecy secrecy)
      : node_(std::move(node)),
        file_(std::move(file)),
        line_(line),
        key_(std::move(key)),
        secrecy_(secrecy) {}

  [[nodiscard]] YamlValue Child(const yaml::NodePointer& node, int line,
                                const std::string& key = "") const;

  yaml::NodePointer node_;
  std::string file_;
  int line_;
  std::string key_;  // Includes the parents' keys, as in "vms.rename".
  Secrecy secrecy_;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_YAML_VALUE_H_
