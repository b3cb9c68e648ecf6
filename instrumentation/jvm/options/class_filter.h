// The packages and classes that an option such as `bytecode` or `app` names.
#ifndef VMPULSE_JVM_OPTIONS_CLASS_FILTER_H_
#define VMPULSE_JVM_OPTIONS_CLASS_FILTER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::jvm {

class ClassFilter {
 public:
  // Reads a list such as "com.acme:org.h2.*". Returns nothing if it is empty or a name is invalid.
  static std::optional<ClassFilter> Parse(std::string_view list);
  // Matches one package and those below it. An empty name stands for the unnamed package alone.
  static ClassFilter OfPackage(std::string name);

  // The names are written with dots, and without a final ".*".
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Returns the longest name that matches a class, or null. The class's name is written with
  // slashes. After one more slash it may have a method's name, which a name can match too.
  [[nodiscard]] const std::string* Find(std::string_view name_in_jvm) const;

  bool operator==(const ClassFilter&) const = default;

 private:
  std::vector<std::string> names_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_OPTIONS_CLASS_FILTER_H_
