// The rule for naming a JVM. The exporter and the agent share it, so that attaching the agent does
// not rename a JVM.
#ifndef VMPULSE_FORMAT_JVM_NAME_H_
#define VMPULSE_FORMAT_JVM_NAME_H_

#include <string_view>

namespace vmpulse::segment {

// Returns the main class, or the jar's name without its folder and extension. The result never
// includes the program's arguments, which follow it in `command`.
constexpr std::string_view NameOfJvm(std::string_view command, std::string_view class_path) {
  // With -jar, the class path starts with the jar. That shows where a path with spaces in it ends.
  class_path = class_path.substr(0, class_path.find(':'));
  const bool is_jar = !class_path.empty() && command.starts_with(class_path) &&
                      (command.size() == class_path.size() || command[class_path.size()] == ' ');
  std::string_view name = is_jar ? class_path : command.substr(0, command.find(' '));
  name.remove_prefix(name.rfind('/') + 1);
  if (name.ends_with(".jar") || name.ends_with(".war")) name.remove_suffix(4);
  return name.empty() ? "java" : name;
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_JVM_NAME_H_
