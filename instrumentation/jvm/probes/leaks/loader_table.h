// The class loaders that have defined a class, held weakly.
#ifndef VMPULSE_JVM_PROBES_LEAKS_LOADER_TABLE_H_
#define VMPULSE_JVM_PROBES_LEAKS_LOADER_TABLE_H_

#include <jvmti.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "jvm/jvmti/vm.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

// Thread-safe. The lock is never held during a call into the JVM.
class LoaderTable {
 public:
  struct Loader {
    jweak object = nullptr;
    Clock::time_point birth = Clock::now();
    std::string class_label;
    std::string place;            // Its joined labels.
    double loaders_at_place = 0;  // How many it stands for there. It is 0 if it was not sampled.
  };
  using Loaders = std::vector<std::shared_ptr<const Loader>>;

  explicit LoaderTable(const Vm& vm) : vm_(vm) {}

  // Adds the loader unless it is there already. `find_place` fills in the last two fields. Throws
  // Error.
  void Add(JNIEnv* env, jobject loader, const std::function<void(Loader&)>& find_place);

  // Removes the loaders that have been collected, and returns the others. Only one thread at a time
  // may call this.
  Loaders Prune(JNIEnv* env);

 private:
  Loaders WithHash(jint hash) const;

  const Vm& vm_;
  mutable std::mutex mutex_;
  std::unordered_multimap<jint, std::shared_ptr<const Loader>> loaders_;  // By identity hash.
  Loaders removed_;  // Their references are deleted once no other thread is looking at them.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LEAKS_LOADER_TABLE_H_
