// A strict view of a YAML file, whose every complaint names the file, the line and the key.
#ifndef VMPULSE_CONFIG_YAML_VALUE_H_
#define VMPULSE_CONFIG_YAML_VALUE_H_

#include <yaml-cpp/yaml.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/yaml_document.h"

namespace vmpulse::config {

// Every method throws std::runtime_error on a value that is not what it reads.
class YamlValue {
 public:
  struct Field {
    std::string_view key;
    std::function<void(const YamlValue&)> read;
  };

  static YamlValue Load(const std::string& path);
  static YamlValue Parse(const std::string& path, const std::string& text, Secrecy secrecy);

  // Reads a mapping with fixed keys. An empty value is an empty mapping.
  void ReadFields(const std::vector<Field>& fields) const;

  // A mapping with any keys, each once.
  [[nodiscard]] std::vector<std::pair<std::string, YamlValue>> Entries() const;

  // A list. An empty value has no items, and any other value is its own only item.
  [[nodiscard]] std::vector<YamlValue> Items() const;

  [[nodiscard]] bool IsEmpty() const { return node_.IsNull(); }
  [[nodiscard]] bool IsBlank() const;  // empty, or ""
  [[nodiscard]] std::string Text(size_t max_bytes = 4096) const;
  [[nodiscard]] std::string Path() const;  // a relative one starts at the file's folder
  [[nodiscard]] bool Flag() const;
  [[nodiscard]] size_t PositiveNumber() const;
  [[nodiscard]] std::chrono::milliseconds Duration() const;
  [[nodiscard]] size_t Choice(std::span<const std::string_view> choices) const;

  // Calls `parse` with the text, and reports a std::invalid_argument as this value's fault.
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

 private:
  YamlValue(const YAML::Node& node, std::string file, int line, std::string key, Secrecy secrecy)
      : node_(node), file_(std::move(file)), line_(line), key_(std::move(key)), secrecy_(secrecy) {}

  [[nodiscard]] YamlValue Child(const YAML::Node& node, int line,
                                const std::string& key = "") const;
  [[nodiscard]] std::string UnknownKey(const std::string& key,
                                       const std::vector<Field>& fields) const;
  [[noreturn]] void FailValue(std::string_view reason) const;

  YAML::Node node_;
  std::string file_;
  int line_;
  std::string key_;  // with its parents': "vms.rename"
  Secrecy secrecy_;
  std::vector<std::string>* key_list_ = nullptr;  // if set, ReadFields adds its keys to it
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_YAML_VALUE_H_
