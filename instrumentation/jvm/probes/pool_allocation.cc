// Bytes allocated per memory pool: the native side of java/CollectionListener.java.
#include <algorithm>
#include <map>
#include <mutex>

#include "catalog/vocabulary.h"
#include "jvm/class_files.h"
#include "jvm/management.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

class PoolAllocation : public Probe {
 public:
  explicit PoolAllocation(Context& context) : vm_(context.vm) { instance = this; }

  bool Start(Java& java) override {
    if (is_on_) return true;
    const std::vector<jobject> collectors = Beans(java, "GarbageCollector");
    if (listener_ == nullptr) {
      LoadExtensions(vm_, java);
      listener_ = java.Keep(java.New(
          java.Define(class_files::CollectionListener(),
                      {{"record", "(Ljava/lang/String;JJ)V", reinterpret_cast<void*>(Record)}})));
    }
    for (jobject collector : collectors) {
      java.Call<void>(collector, "addNotificationListener",
                      "(Ljavax/management/NotificationListener;"
                      "Ljavax/management/NotificationFilter;Ljava/lang/Object;)V",
                      listener_, jobject{}, jobject{});
    }
    is_on_ = true;
    return true;
  }

  void Stop(Java& java) override {
    if (!std::exchange(is_on_, false)) return;
    for (jobject collector : Beans(java, "GarbageCollector")) {
      java.Call<void>(collector, "removeNotificationListener",
                      "(Ljavax/management/NotificationListener;)V", listener_);
    }
  }

 private:
  static void JNICALL Record(JNIEnv* env, jclass /*listener*/, jstring pool, jlong before,
                             jlong after) {
    Guarded([&] { instance->Count(Java(instance->vm_, env).Text(pool), before, after); });
  }

  // As the Java client has it: what the pool grew by since the last collection, and during this
  // one.
  void Count(const std::string& pool, jlong before, jlong after) {
    const std::lock_guard lock(mutex_);
    const jlong last = std::exchange(used_[pool], after);
    const jlong growth = std::max<jlong>(before - last, 0) + std::max<jlong>(after - before, 0);
    if (growth == 0) return;
    const std::array labels = {pool.c_str()};
    vmpulse_family* family = vmpulse_declare(&vocabulary::jvm_memory_pool_allocated_bytes_total);
    vmpulse_add(vmpulse_counter_get(family, labels.data()), static_cast<uint64_t>(growth));
  }

  static inline PoolAllocation* instance = nullptr;
  const Vm& vm_;
  jobject listener_ = nullptr;
  bool is_on_ = false;
  std::mutex mutex_;
  std::map<std::string, jlong> used_;
};

}  // namespace

std::unique_ptr<Probe> MakePoolAllocation(Context& context) {
  return std::make_unique<PoolAllocation>(context);
}

}  // namespace vmpulse::jvm
