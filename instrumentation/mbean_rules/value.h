// Reading the values of a rule file as jmx_exporter does, with messages that name the line and the
// key. No message quotes a value, because these files can hold passwords.
#ifndef VMPULSE_MBEAN_RULES_VALUE_H_
#define VMPULSE_MBEAN_RULES_VALUE_H_

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mbean_rules/scalars.h"
#include "yaml/document.h"

namespace vmpulse::mbean_rules {

// What the values of one file share.
struct Source {
  std::string path;
  std::vector<std::string> warnings;
  std::set<std::string> warned;  // the same warnings, without their lines
};

// Every method throws std::runtime_error if the value is not of the kind that it reads. The source
// and the node must outlive the value.
class Value {
 public:
  struct Field {
    std::string_view key;
    std::function<void(const Value&)> read;
  };

  Value(Source& source, const yaml::Node& node)
      : source_(&source), node_(&node), line_(node.line) {}

  // Returns the values of a mapping, with those that "<<" merges in. Of equal keys, the last
  // counts.
  [[nodiscard]] std::vector<Value> Entries() const;

  // Reads each entry with the field of its key, and warns of the other keys.
  void ReadFields(const std::vector<Field>& fields) const;
  [[nodiscard]] bool Has(std::string_view key) const;
  [[nodiscard]] Value Key() const;  // The value must be one of Entries().

  [[nodiscard]] std::vector<Value> Items() const;

  [[nodiscard]] bool IsNull() const { return node_->kind == yaml::Node::Kind::kNull; }
  [[nodiscard]] Scalar Typed() const;
  [[nodiscard]] bool Flag() const;
  [[nodiscard]] int Integer() const;
  [[nodiscard]] std::string Text() const;  // An unquoted number or boolean is not text.
  [[nodiscard]] std::optional<std::string> OptionalText() const;
  [[nodiscard]] std::vector<std::string> Texts() const;
  [[nodiscard]] std::string Printed() const;  // Any one value, even null, as Java prints it.

  [[nodiscard]] int line() const { return line_; }
  [[noreturn]] void Fail(std::string_view message) const;
  void Warn(std::string_view message) const;  // It says each thing once for each key.

 private:
  [[nodiscard]] Value Entry(const yaml::Node& key, const yaml::Node& value) const;
  [[nodiscard]] std::string WithKey(std::string_view message) const;

  Source* source_;
  const yaml::Node* node_;
  const yaml::Node* key_ = nullptr;
  int line_;
  std::string key_path_;  // Includes the parents' keys, as in "rules.labels".
};

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_VALUE_H_
