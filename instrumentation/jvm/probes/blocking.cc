#include "jvm/probes/blocking.h"

#include <vmpulse/catalog.h>

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// For a platform thread. A virtual one may go on on another carrier, so it has JVMTI's storage.
constinit thread_local Episode platform_episode;

// The stack is fetched in these steps. Most sites are at the top, or under a lock's own methods.
constexpr std::array<jint, 3> kFrameSteps = {1, 7, 56};

}  // namespace

double Episode::Settle() const {
  const double seconds = std::chrono::duration<double>(Time::clock::now() - start).count();
  for (const Account* account : {&by_class, &by_site}) {
    if (account->cap == nullptr) continue;
    vmpulse_add_fractional(account->seconds, seconds);
    account->cap->Weigh(account->ticket, seconds);
  }
  return seconds;
}

Blocking::Blocking(const Vm& vm, LabelCap& sites)
    : vm_(vm), sites_(sites), site_seconds_(sites, vmpulse_contention_site_seconds_total) {}

void Blocking::Start(Java& java) {
  if (vm_.version() < 19 || virtual_thread_ != nullptr) return;
  // Not VirtualThread: initialising that would fix the scheduler's settings before main sets them.
  virtual_thread_ = java.Keep(java.Class("java/lang/BaseVirtualThread"));
}

bool Blocking::IsVirtual(JNIEnv* env, jthread thread) const {
  return virtual_thread_ != nullptr && thread != nullptr &&
         env->IsInstanceOf(thread, virtual_thread_) == JNI_TRUE;
}

Episode::Account Blocking::Site(JNIEnv* env, jthread thread) {
  if (!finds_sites_) return {};
  const LabelCap::Ticket ticket = sites_.Find(FindSite(env, thread));
  return {&sites_, ticket, site_seconds_[ticket.slot]};
}

void Blocking::Keep(JNIEnv* env, jthread thread, const Episode& episode) const {
  if (!IsVirtual(env, thread)) {
    platform_episode = episode;
    return;
  }
  void* stored = nullptr;
  Check(vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored), "GetThreadLocalStorage");
  if (stored != nullptr) {
    *static_cast<Episode*>(stored) = episode;
    return;
  }
  auto* fresh = new Episode(episode);
  if (vm_.jvmti()->SetThreadLocalStorage(thread, fresh) != JVMTI_ERROR_NONE) delete fresh;
}

std::optional<Episode> Blocking::Take(JNIEnv* env, jthread thread, Episode::Kind kind,
                                      Episode::Time since) const {
  Episode episode;
  if (!IsVirtual(env, thread)) {
    if (platform_episode.kind == kind) episode = std::exchange(platform_episode, {});
  } else {
    void* stored = nullptr;
    vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored);
    if (stored == nullptr || static_cast<Episode*>(stored)->kind != kind) return std::nullopt;
    Check(vm_.jvmti()->SetThreadLocalStorage(thread, nullptr), "SetThreadLocalStorage");
    episode = *std::unique_ptr<Episode>(static_cast<Episode*>(stored));
  }
  return episode.kind == kind && episode.start >= since ? std::optional(episode) : std::nullopt;
}

std::string Blocking::FindSite(JNIEnv* env, jthread thread) const {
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

std::optional<std::string> Blocking::SiteUnlessJdk(JNIEnv* env, jmethodID method) const {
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

bool Blocking::IsOfJdk(JNIEnv* env, jclass type, std::string_view signature) const {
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
