#include "jvm/probes/locking/blocking_timer.h"

#include <vmpulse/catalog.h>

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// The period of a platform thread. A virtual thread may resume on another carrier, so its period is
// in JVMTI's thread-local storage.
constinit thread_local BlockedPeriod platform_period;

// The stack is fetched in batches of these sizes. Most sites are in the top frame, or just below
// the lock's own methods.
constexpr std::array<jint, 3> kFrameSteps = {1, 7, 56};

}  // namespace

double BlockedPeriod::Finish() const {
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  by_class.Add(seconds);
  by_site.Add(seconds);
  return seconds;
}

BlockingTimer::BlockingTimer(Context& context)
    : vm_(context.vm),
      sites_(context.NewCap()),
      site_seconds_(sites_, vmpulse_contention_site_seconds_total) {}

void BlockingTimer::Start(Java& java) {
  if (vm_.version() < 19 || virtual_thread_ != nullptr) return;
  // This avoids the class VirtualThread, whose initialiser would read the scheduler's settings
  // before main can set them.
  virtual_thread_ = java.NewGlobal(java.Class("java/lang/BaseVirtualThread"));
}

bool BlockingTimer::IsVirtual(JNIEnv* env, jthread thread) const {
  return virtual_thread_ != nullptr && thread != nullptr &&
         env->IsInstanceOf(thread, virtual_thread_) == JNI_TRUE;
}

SecondsSeries BlockingTimer::Site(JNIEnv* env, jthread thread) {
  if (!finds_sites_) return {};
  const LabelCap::Placement placement = sites_.Find(FindSite(env, thread));
  return {&sites_, placement, site_seconds_[placement.slot]};
}

void BlockingTimer::Store(JNIEnv* env, jthread thread, const BlockedPeriod& period) const {
  if (!IsVirtual(env, thread)) {
    platform_period = period;
    return;
  }
  void* stored = nullptr;
  Check(vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored), "GetThreadLocalStorage");
  if (stored != nullptr) {
    *static_cast<BlockedPeriod*>(stored) = period;
    return;
  }
  auto* fresh = new BlockedPeriod(period);
  if (vm_.jvmti()->SetThreadLocalStorage(thread, fresh) != JVMTI_ERROR_NONE) delete fresh;
}

std::optional<BlockedPeriod> BlockingTimer::TakeStored(JNIEnv* env, jthread thread,
                                                       BlockedPeriod::Kind kind,
                                                       Clock::time_point since) const {
  BlockedPeriod period;
  if (!IsVirtual(env, thread)) {
    if (platform_period.kind == kind) period = std::exchange(platform_period, {});
  } else {
    void* stored = nullptr;
    vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored);
    if (stored == nullptr || static_cast<BlockedPeriod*>(stored)->kind != kind) return std::nullopt;
    Check(vm_.jvmti()->SetThreadLocalStorage(thread, nullptr), "SetThreadLocalStorage");
    period = *std::unique_ptr<BlockedPeriod>(static_cast<BlockedPeriod*>(stored));
  }
  return period.kind == kind && period.start >= since ? std::optional(period) : std::nullopt;
}

std::string BlockingTimer::FindSite(JNIEnv* env, jthread thread) const {
  std::array<jvmtiFrameInfo, kFrameSteps.back()> frames;
  jint depth = 0;
  for (const jint step : kFrameSteps) {
    jint count = 0;
    if (vm_.jvmti()->GetStackTrace(thread, depth, step, frames.data(), &count) !=
        JVMTI_ERROR_NONE) {
      break;
    }
    for (const jvmtiFrameInfo& frame : std::span(frames.data(), static_cast<size_t>(count))) {
      if (auto site = SiteUnlessJdk(env, frame.method)) return *std::move(site);
    }
    if (count < step) break;
    depth += step;
  }
  return "unspecified";
}

std::optional<std::string> BlockingTimer::SiteUnlessJdk(JNIEnv* env, jmethodID method) const {
  jclass type = nullptr;
  Check(vm_.jvmti()->GetMethodDeclaringClass(method, &type), "GetMethodDeclaringClass");
  const auto signature = vm_.Signature(type);
  const bool is_of_jdk = IsOfJdk(env, type, signature.get());
  env->DeleteLocalRef(type);
  if (is_of_jdk) return std::nullopt;
  char* name = nullptr;
  Check(vm_.jvmti()->GetMethodName(method, &name, nullptr, nullptr), "GetMethodName");
  return SiteLabel(signature.get(), vm_.Own(name).get());
}

bool BlockingTimer::IsOfJdk(JNIEnv* env, jclass type, std::string_view signature) const {
  for (const std::string_view package : {"Ljava/", "Ljdk/", "Lsun/", "Lcom/sun/proxy/"}) {
    if (signature.starts_with(package)) return true;
  }
  if (!signature.starts_with("Ljavax/") && !signature.starts_with("Lcom/sun/")) return false;
  // Libraries have these packages too, such as javax.servlet and com.sun.jna.
  jobject loader = nullptr;
  vm_.jvmti()->GetClassLoader(type, &loader);
  if (loader == nullptr) return true;
  jclass loader_type = env->GetObjectClass(loader);
  const std::string name = ClassLabel(vm_.Signature(loader_type).get());
  env->DeleteLocalRef(loader_type);
  env->DeleteLocalRef(loader);
  return name == "jdk.internal.loader.ClassLoaders$PlatformClassLoader" ||
         name == "sun.misc.Launcher$ExtClassLoader";
}

}  // namespace vmpulse::jvm
