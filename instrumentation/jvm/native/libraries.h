// The shared libraries of this process.
#ifndef VMPULSE_JVM_NATIVE_LIBRARIES_H_
#define VMPULSE_JVM_NATIVE_LIBRARIES_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace vmpulse::jvm {

// Every definition of the symbol, in the order in which the libraries were loaded.
std::vector<void*> FindSymbols(const std::string& name);

// Thread-safe. A label lasts as long as this object, even once its library is unloaded.
class Libraries {
 public:
  // Catches up with what was loaded and unloaded. It takes the dynamic linker's lock.
  void Refresh();

  // The label of the library with this code, as of the last Refresh. Null for generated code.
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
  std::vector<Range> ranges_;             // sorted
  std::atomic<uint64_t> generation_ = 0;  // the loads and unloads that they reflect
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_NATIVE_LIBRARIES_H_
