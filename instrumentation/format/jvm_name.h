// The rule for naming a JVM. The exporter and the agent share it, so that attaching the agent does
// not rename a JVM.
#ifndef VMPULSE_FORMAT_JVM_NAME_H_
#define VMPULSE_FORMAT_JVM_NAME_H_

#include <algorithm>
#include <string_view>

namespace vmpulse::segment {

// The name of a JVM of which nothing better is known.
inline constexpr std::string_view kUnnamedJvm = "java";

// The property that the launcher's option --source sets.
inline constexpr const char* kSourceOptionProperty = "jdk.internal.javac.source";

// For `java Billing.java`, the JVM runs one of these classes, and the file is its first argument.
// The first is that of JDK 11 to 21.
constexpr bool IsSourceLauncher(std::string_view main_class) {
  return main_class == "com.sun.tools.javac.launcher.Main" ||
         main_class == "com.sun.tools.javac.launcher.SourceLauncher";
}

// Returns the name of the source file with which `arguments` start, without its folder and ".java".
constexpr std::string_view NameOfSourceFile(std::string_view arguments, bool has_source_option) {
  // The extension shows where a path with spaces in it ends. With --source the file needs none, so
  // the first ".java" may belong to an argument.
  constexpr std::string_view kExtension = ".java";
  const size_t extension = has_source_option ? std::string_view::npos : arguments.find(".java ");
  std::string_view name = arguments.substr(0, arguments.find(' '));
  if (extension != std::string_view::npos) {
    name = arguments.substr(0, extension + kExtension.size());
  } else if (!has_source_option && arguments.ends_with(kExtension)) {
    name = arguments;
  }
  name.remove_prefix(name.rfind('/') + 1);
  if (name.ends_with(kExtension)) name.remove_suffix(kExtension.size());
  return name;
}

// With -jar, the class path starts with the jar. That shows where a path with spaces in it ends.
constexpr bool RunsJar(std::string_view command, std::string_view first_path) {
  return !first_path.empty() && command.starts_with(first_path) &&
         (command.size() == first_path.size() || command[first_path.size()] == ' ');
}

// Returns the main class, or the name of the jar or source file without its folder and extension.
// The result never includes the program's arguments, which follow it in `command`.
constexpr std::string_view NameOfJvm(std::string_view command, std::string_view class_path,
                                     bool has_source_option = true) {
  class_path = class_path.substr(0, class_path.find(':'));
  std::string_view name =
      RunsJar(command, class_path) ? class_path : command.substr(0, command.find(' '));
  const std::string_view arguments = command.substr(std::min(name.size() + 1, command.size()));
  name.remove_prefix(name.rfind('/') + 1);
  if (name.ends_with(".jar") || name.ends_with(".war")) name.remove_suffix(4);
  if (IsSourceLauncher(name)) name = NameOfSourceFile(arguments, has_source_option);
  return name.empty() ? kUnnamedJvm : name;
}

// A program that creates its JVM through JNI need not give it a command. Such a JVM is named after
// that program's file, given here as the target of /proc/PID/exe. The file is used and not argv[0],
// which a program may overwrite with its state or its arguments.
constexpr std::string_view NameOfLauncher(std::string_view executable) {
  constexpr std::string_view kDeleted = " (deleted)";
  if (executable.ends_with(kDeleted)) executable.remove_suffix(kDeleted.size());
  executable.remove_prefix(executable.rfind('/') + 1);
  return executable.empty() ? kUnnamedJvm : executable;
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_JVM_NAME_H_
