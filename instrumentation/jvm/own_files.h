// Reading this process's entries in /proc.
#ifndef VMPULSE_JVM_OWN_FILES_H_
#define VMPULSE_JVM_OWN_FILES_H_

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace vmpulse::jvm {

// Empty if it cannot be read. No child of the JVM inherits the descriptor.
inline std::string ReadOwnEntry(const std::string& name) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fopen(("/proc/self/" + name).c_str(), "re"),
                                                   fclose);
  char* text = nullptr;
  size_t capacity = 0;
  const ssize_t size = file ? getdelim(&text, &capacity, '\0', file.get()) : -1;
  const std::unique_ptr<char, void (*)(void*)> owned(text, free);
  return size > 0 ? std::string(text, static_cast<size_t>(size)) : std::string();
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_OWN_FILES_H_
