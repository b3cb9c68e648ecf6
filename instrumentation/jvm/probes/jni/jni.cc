// Global and weak JNI handles, and the binding of native methods, by library.
#include <vmpulse/catalog.h>

#include "jvm/probes/base/probe.h"
#include "jvm/probes/jni/handle_table.h"

namespace vmpulse::jvm {
namespace {

using Table = jniNativeInterface;

// The families of one kind of handle. Nothing is held back for a library that has no series yet,
// because a handle's deletion must be counted where its creation was.
struct Kind {
  Kind(const LabelCap& cap, vmpulse_handle_kind kind)
      : creations(cap, std::bind_front(vmpulse_jni_handle_creations_total, kind)),
        deletions(cap, std::bind_front(vmpulse_jni_handle_deletions_total, kind)),
        live(cap, std::bind_front(vmpulse_jni_live_handles, kind)) {}

  CappedFamily<vmpulse_counter> creations;
  CappedFamily<vmpulse_counter> deletions;
  CappedFamily<vmpulse_gauge> live;
};

constexpr unsigned kGlobal = 0;
constexpr unsigned kWeak = 1;

class JniProbe : public Probe {
 public:
  explicit JniProbe(Context& context)
      : context_(context),
        creators_(context.NewCap(admission::kLibraries)),
        binds_(context.NewCap(admission::kLibraries), vmpulse_native_method_binds_total),
        on_bind_(context.binds.AddListener(
            [this](const std::string& library) { binds_.Count(library); })) {
    instance = this;
  }

  void Prepare() override { on_bind_.SetEnabled(true); }

  // The hooks are never removed, because another agent may have saved pointers to them.
  bool Start(Java& /*java*/) override {
    on_bind_.SetEnabled(true);
    if (next_.NewGlobalRef == nullptr) {
      context_.vm.PatchJniFunctions([this](Table& table) {
        Hook<&Table::NewGlobalRef>(table, next_, New<&Table::NewGlobalRef, kGlobal>);
        Hook<&Table::NewWeakGlobalRef>(table, next_, New<&Table::NewWeakGlobalRef, kWeak>);
        Hook<&Table::DeleteGlobalRef>(table, next_, Delete<&Table::DeleteGlobalRef>);
        Hook<&Table::DeleteWeakGlobalRef>(table, next_, Delete<&Table::DeleteWeakGlobalRef>);
      });
    }
    is_on_ = true;
    return true;
  }

  // Deletions of handles that were counted are still counted, or those handles would seem to leak.
  void Stop(Java& /*java*/) override {
    is_on_ = false;
    on_bind_.SetEnabled(false);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& /*java*/) override {
    const auto front = context_.vm.JniFunctions()->NewGlobalRef;
    context_.methods.RecordInterposer(reinterpret_cast<const void*>(front));
  }

 private:
  template <auto kFunction, unsigned kKind>
  static jobject JNICALL New(JNIEnv* env, jobject object) {
    const void* caller = __builtin_return_address(0);
    jobject handle = (instance->next_.*kFunction)(env, object);
    if (handle != nullptr && instance->is_on_) {
      IgnoreErrors([&] { instance->OnNew(env, handle, kKind, caller); });
    }
    return handle;
  }

  // The handle leaves the table before it is deleted, because after that another thread may get the
  // same handle.
  template <auto kFunction>
  static void JNICALL Delete(JNIEnv* env, jobject handle) {
    if (handle != nullptr)
      IgnoreErrors([&] { instance->CountDeletion(instance->handles_.Exchange(handle, 0)); });
    (instance->next_.*kFunction)(env, handle);
  }

  // A handle's owner encodes the slot and the kind under which it was counted.
  void OnNew(JNIEnv* env, jobject handle, unsigned kind, const void* caller) {
    const std::string* library = context_.methods.Caller(env, caller);
    if (library == nullptr) return;
    const LabelCap::Slot slot = creators_.AddWeight(creators_.Find(*library)).slot;
    // If the table still has this handle, the JVM itself freed its previous use.
    CountDeletion(handles_.Exchange(handle, static_cast<HandleTable::Owner>(1 + slot * 2 + kind)));
    vmpulse_add(kinds_[kind].creations[slot], 1);
    vmpulse_gauge_add(kinds_[kind].live[slot], 1);
    // Creates the series, so that a library which never deletes has a rate of 0.
    kinds_[kind].deletions[slot];
  }

  // A handle that was created before the probe started has no owner, and is not counted anywhere.
  void CountDeletion(HandleTable::Owner owner) {
    if (owner == 0) return;
    Kind& kind = kinds_[(owner - 1U) % 2];
    const auto slot = static_cast<LabelCap::Slot>((owner - 1) / 2);
    vmpulse_add(kind.deletions[slot], 1);
    vmpulse_gauge_add(kind.live[slot], -1);
  }

  static inline JniProbe* instance = nullptr;
  Context& context_;
  LabelCap& creators_;
  std::array<Kind, 2> kinds_{
      {{creators_, VMPULSE_HANDLE_GLOBAL}, {creators_, VMPULSE_HANDLE_WEAK}}};
  CappedCounters binds_;
  Listener& on_bind_;
  Table next_{};
  HandleTable handles_;
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeJniProbe(Context& context) {
  return std::make_unique<JniProbe>(context);
}

}  // namespace vmpulse::jvm
