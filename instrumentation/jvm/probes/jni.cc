// Global and weak JNI handles, and the binding of native methods, by library.
#include <vmpulse/catalog.h>

#include "jvm/native/handle_table.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

using Table = jniNativeInterface;

// The families of one kind of handle.
struct Kind {
  Kind(const LabelCap& cap, vmpulse_handle_kind kind)
      : creations(cap, std::bind_front(vmpulse_jni_handle_creations_total, kind)),
        deletions(cap, std::bind_front(vmpulse_jni_handle_deletions_total, kind)),
        live(cap, std::bind_front(vmpulse_jni_live_handles, kind)) {}

  Counts creations;
  Counts deletions;
  CappedFamily<vmpulse_gauge> live;
};

constexpr unsigned kGlobal = 0;
constexpr unsigned kWeak = 1;

class Jni : public Probe {
 public:
  explicit Jni(Context& context)
      : context_(context), makers_(context.NewLibraryCap()), binders_(context.NewLibraryCap()) {
    instance = this;
  }

  void Prepare() override { CountBinds(); }

  // The hooks stay for good: another agent may have come to call them.
  bool Start(Java& /*java*/) override {
    CountBinds();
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

  // Handles that were counted are still followed to their end, or they would seem to leak.
  void Stop(Java& /*java*/) override {
    is_on_ = false;
    context_.binds.set_observer(nullptr);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& /*java*/) override {
    const auto front = context_.vm.JniFunctions()->NewGlobalRef;
    context_.methods.NoteInterposer(reinterpret_cast<const void*>(front));
  }

 private:
  void CountBinds() {
    context_.binds.set_observer([](const std::string& library) {
      vmpulse_add(instance->binds_[instance->binders_.Weigh(instance->binders_.Find(library))], 1);
    });
    context_.binds.Listen();
  }

  template <auto kFunction, unsigned kKind>
  static jobject JNICALL New(JNIEnv* env, jobject object) {
    const void* caller = __builtin_return_address(0);
    jobject handle = (instance->next_.*kFunction)(env, object);
    if (handle != nullptr && instance->is_on_) {
      Guarded([&] { instance->OnNew(env, handle, kKind, caller); });
    }
    return handle;
  }

  // Forgotten first, because once it is deleted another thread may be given the same handle.
  template <auto kFunction>
  static void JNICALL Delete(JNIEnv* env, jobject handle) {
    if (handle != nullptr)
      Guarded([&] { instance->CountEnd(instance->handles_.Exchange(handle, 0)); });
    (instance->next_.*kFunction)(env, handle);
  }

  // A handle's owner says in which series it was counted.
  void OnNew(JNIEnv* env, jobject handle, unsigned kind, const void* caller) {
    const std::string* library = context_.methods.Caller(env, caller);
    if (library == nullptr) return;
    const LabelCap::Slot slot = makers_.Weigh(makers_.Find(*library));
    // If it had an owner, the JVM itself freed that one.
    CountEnd(handles_.Exchange(handle, static_cast<HandleTable::Owner>(1 + slot * 2 + kind)));
    vmpulse_add(kinds_[kind].creations[slot], 1);
    vmpulse_gauge_add(kinds_[kind].live[slot], 1);
    kinds_[kind].deletions[slot];  // so that a pure leak has a rate of 0 there
  }

  // A handle from before the agent has no owner, and is left out of every figure.
  void CountEnd(HandleTable::Owner owner) {
    if (owner == 0) return;
    Kind& kind = kinds_[(owner - 1U) % 2];
    const auto slot = static_cast<LabelCap::Slot>((owner - 1) / 2);
    vmpulse_add(kind.deletions[slot], 1);
    vmpulse_gauge_add(kind.live[slot], -1);
  }

  static inline Jni* instance = nullptr;
  Context& context_;
  LabelCap& makers_;
  std::array<Kind, 2> kinds_{{{makers_, VMPULSE_HANDLE_GLOBAL}, {makers_, VMPULSE_HANDLE_WEAK}}};
  LabelCap& binders_;
  Counts binds_{binders_, vmpulse_native_method_binds_total};
  Table next_{};
  HandleTable handles_;
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeJni(Context& context) { return std::make_unique<Jni>(context); }

}  // namespace vmpulse::jvm
