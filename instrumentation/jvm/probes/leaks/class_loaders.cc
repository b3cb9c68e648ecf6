// Live class loaders, by class and by the method that made them load their first class.
#include <vmpulse/catalog.h>

#include <cmath>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "jvm/labels/capped_gauges.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/base/virtual_thread_guard.h"
#include "jvm/probes/leaks/loader_table.h"
#include "jvm/probes/leaks/old_collections.h"
#include "jvm/stacks/walk_sampler.h"

namespace vmpulse::jvm {
namespace {

// A program has many sites with a loader or two each, such as those of reflection's accessors.
constexpr Admission kLoaderSites{.least_amount = 10, .least_share = 0.02};

// Unlike ClassLoad, the event ClassFileLoadHook would keep no virtual thread alive. But it makes
// the JVM read each class of an archive from its jar again, and crash if that jar has been
// replaced.
class ClassLoadersProbe : public Probe {
 public:
  explicit ClassLoadersProbe(Context& context)
      : context_(context),
        on_class_(context.events.AddListener<&jvmtiEventCallbacks::ClassLoad>(
            [this](JNIEnv* env, jthread, jclass type) { OnLoader(env, LoaderOf(type)); })),
        guard_(context, limitation::no_class_loaders, [this] { Listen(false); }) {}

  bool Start(Java& java) override {
    guard_.Start(java);
    if (on_class_.is_enabled()) return true;
    collections_.Start(java);
    Listen(true);
    AddEarlierLoaders(java);
    published_ = Clock::now();
    return true;
  }

  void Stop(Java& /*java*/) override {
    Listen(false);
    by_class_.Clear();
    by_place_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return guard_.MustStop(); }

  // A loader that has defined a class is collected only with the old generation.
  void Poll(Java& java) override {
    guard_.Check(java);
    const Clock::time_point settled = collections_.Update(java);
    if (settled <= published_) return;
    published_ = settled;
    std::map<std::string, double> by_class;
    std::map<std::string, double> by_place;
    for (const auto& loader : loaders_.Prune(java.env())) {
      if (loader->birth >= settled) continue;
      ++by_class[loader->class_label];
      if (loader->loaders_at_place > 0) by_place[loader->place] += loader->loaders_at_place;
    }
    for (auto& [place, count] : by_place) count = std::round(count);
    by_class_.Replace(by_class);
    by_place_.Replace(by_place);
  }

 private:
  void Listen(bool is_on) {
    const std::lock_guard lock(switching_);
    on_class_.SetEnabled(is_on && !guard_.MustStop());
  }

  // Returns null for the boot loader.
  jobject LoaderOf(jclass type) const {
    jobject loader = nullptr;
    context_.vm.jvmti()->GetClassLoader(type, &loader);
    return loader;
  }

  void OnLoader(JNIEnv* env, jobject loader) {
    if (loader == nullptr) return;
    loaders_.Add(env, loader, [&](LoaderTable::Loader& fresh) {
      sampler_.Offer(1, [&](double factor) {
        Stack stack(context_.vm, env);
        fresh.place = context_.places.Find(stack).Labels();
        fresh.loaders_at_place = factor;
      });
    });
  }

  // Asking for all classes at each poll would stop ZGC from unloading any.
  void AddEarlierLoaders(Java& outer) {
    Java java(context_.vm, outer.env());
    jint count = 0;
    jclass* types = nullptr;
    Check(context_.vm.jvmti()->GetLoadedClasses(&count, &types), "GetLoadedClasses");
    const auto owned = context_.vm.Own(types);
    java.EnsureCapacity(count);
    for (jclass type : std::span(types, static_cast<size_t>(count))) {
      jobject loader = LoaderOf(type);
      if (loader == nullptr) continue;
      loaders_.Add(java.env(), loader, [](LoaderTable::Loader& fresh) {
        fresh.place = Place().Labels();
        fresh.loaders_at_place = 1;
      });
      java.env()->DeleteLocalRef(loader);
    }
  }

  Context& context_;
  OldCollections& collections_ = context_.Shared<OldCollections>();
  Listener& on_class_;
  VirtualThreadGuard guard_;
  std::mutex switching_;
  WalkSampler sampler_{context_.walks, 0.05};
  LoaderTable loaders_{context_.vm};
  CappedGauges by_class_{context_.NewCap(admission::kCounts), vmpulse_class_loaders};
  CappedGauges by_place_{context_.NewCap(kLoaderSites), vmpulse_site_class_loaders};
  Clock::time_point published_;
};

}  // namespace

std::unique_ptr<Probe> MakeClassLoadersProbe(Context& context) {
  return std::make_unique<ClassLoadersProbe>(context);
}

}  // namespace vmpulse::jvm
