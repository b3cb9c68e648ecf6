// Memory outside the heap that is not yet freed, by where it was allocated. Direct buffers and the
// arenas of the foreign memory API get theirs from Unsafe, so its three methods are wrapped.
#include <vmpulse/catalog.h>

#include <algorithm>
#include <atomic>
#include <string>

#include "jvm/hotspot/unsafe.h"
#include "jvm/labels/capped_gauges.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/leaks/block_table.h"
#include "jvm/stacks/walk_sampler.h"

namespace vmpulse::jvm {
namespace {

constexpr Admission kDirectMemory{.least_amount = 256 << 10, .least_share = 0.005};

// A smaller block is sampled with a probability in proportion to its size.
constexpr double kBytesPerDirectSample = 64 << 10;

// One native method of Unsafe. Each has a signature of its own, and so a class of its own.
template <typename Result, typename... Arguments>
class UnsafeWrapper {
 public:
  using Code = Result (*)(JNIEnv*, jobject, Arguments...);

  UnsafeWrapper(Context& context, Code hook)
      : vm_(context.vm), wrapper_(context.events, context.binds, reinterpret_cast<void*>(hook)) {}

  void Install(Java& java, std::string name, const char* signature) {
    if (wrapper_.next() != nullptr) return;
    if (vm_.version() > 8) name += '0';
    jdk_code = reinterpret_cast<Code>(UnsafeCode(vm_, java, name));
    wrapper_.Install(java, UnsafeClass(vm_, java),
                     {name.c_str(), signature, reinterpret_cast<void*>(Plain)});
  }

  Result CallNext(JNIEnv* env, jobject unsafe, Arguments... arguments) const {
    static constinit thread_local ReentryGuard reentry;
    if (!reentry.Enter()) return Plain(env, unsafe, arguments...);
    struct Leaving {
      ~Leaving() { reentry.Leave(); }
    } const leaving;
    return reinterpret_cast<Code>(wrapper_.next())(env, unsafe, arguments...);
  }

 private:
  static Result JNICALL Plain(JNIEnv* env, jobject unsafe, Arguments... arguments) {
    return jdk_code(env, unsafe, arguments...);
  }

  static inline Code jdk_code = nullptr;
  const Vm& vm_;
  MethodWrapper wrapper_;
};

class DirectMemoryProbe : public Probe {
 public:
  explicit DirectMemoryProbe(Context& context) : context_(context) { instance = this; }

  bool Start(Java& java) override {
    if (is_on_) return true;
    free_.Install(java, "freeMemory", "(J)V");
    reallocate_.Install(java, "reallocateMemory", "(JJ)J");
    allocate_.Install(java, "allocateMemory", "(J)J");
    is_on_ = true;
    return true;
  }

  void Stop(Java& /*java*/) override {
    is_on_ = false;
    blocks_.Clear();
    gauges_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& /*java*/) override { gauges_.Replace(blocks_.Sums()); }

 private:
  static jlong JNICALL Allocate(JNIEnv* env, jobject unsafe, jlong size) {
    const jlong address = instance->allocate_.CallNext(env, unsafe, size);
    instance->OnAllocated(env, address, size);
    return address;
  }

  // A block leaves the table before it is freed, because another thread may then get its address.
  static jlong JNICALL Reallocate(JNIEnv* env, jobject unsafe, jlong old_address, jlong size) {
    instance->blocks_.Remove(static_cast<uint64_t>(old_address));
    const jlong address = instance->reallocate_.CallNext(env, unsafe, old_address, size);
    instance->OnAllocated(env, address, size);
    return address;
  }

  static void JNICALL Free(JNIEnv* env, jobject unsafe, jlong address) {
    instance->blocks_.Remove(static_cast<uint64_t>(address));
    instance->free_.CallNext(env, unsafe, address);
  }

  void OnAllocated(JNIEnv* env, jlong address, jlong size) {
    if (address == 0 || !is_on_ || !Chance(static_cast<double>(size) / kBytesPerDirectSample))
      return;
    const double bytes = std::max(static_cast<double>(size), kBytesPerDirectSample);
    UnlessAgentWork([&] {
      sampler_.Offer(bytes, [&](double factor) {
        Stack stack(context_.vm, env);
        blocks_.Add(static_cast<uint64_t>(address), bytes * factor,
                    context_.places.Find(stack).Labels());
      });
    });
  }

  static inline DirectMemoryProbe* instance = nullptr;
  Context& context_;
  UnsafeWrapper<jlong, jlong> allocate_{context_, Allocate};
  UnsafeWrapper<jlong, jlong, jlong> reallocate_{context_, Reallocate};
  UnsafeWrapper<void, jlong> free_{context_, Free};
  WalkSampler sampler_{context_.walks, 0.05};
  BlockTable blocks_;
  CappedGauges gauges_{context_.NewCap(kDirectMemory), vmpulse_estimated_direct_bytes};
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeDirectMemoryProbe(Context& context) {
  return std::make_unique<DirectMemoryProbe>(context);
}

}  // namespace vmpulse::jvm
