// The packages and classes that the option `bytecode` names.
#ifndef VMPULSE_JVM_BYTECODE_SELECTION_H_
#define VMPULSE_JVM_BYTECODE_SELECTION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::jvm::bytecode {

class Selection {
 public:
  // Takes "com.acme:org.h2.*". Empty if that is no list of names.
  static std::optional<Selection> Parse(std::string_view list);

  // With dots, and without a closing ".*".
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // The longest name that takes in this class, which is spelt with slashes. Null if none does.
  [[nodiscard]] const std::string* Find(std::string_view class_name) const;

  bool operator==(const Selection&) const = default;

 private:
  std::vector<std::string> names_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_SELECTION_H_
