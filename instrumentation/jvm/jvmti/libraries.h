// The shared libraries of this process.
#ifndef VMPULSE_JVM_JVMTI_LIBRARIES_H_
#define VMPULSE_JVM_JVMTI_LIBRARIES_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace vmpulse::jvm {

// Returns every definition of the symbol, in the order in which the libraries were loaded.
std::vector<void*> FindSymbols(const std::string& name);

// Maps addresses to libraries. Thread-safe. A label stays valid as long as this object, even after
// its library is unloaded.
class Libraries {
 public:
  // Reads the list of libraries again if it has changed. This takes the dynamic linker's lock.
  void Refresh();

  // Returns the label of the library that held this code at the last Refresh, or null for generated
  // code.
  const std::string* Find(const void* code);

 private:
  struct Range {
    uintptr_t begin;
    uintptr_t end;
    const std::string* label;
  };

  const std::string* Intern(std::string label);

  std::mutex mutex_;
  std::set<std::string> labels_;
  std::vector<Range> ranges_;             // Sorted by address.
  std::atomic<uint64_t> generation_ = 0;  // How many loads and unloads ranges_ reflects.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_LIBRARIES_H_
