// Global and weak JNI handles, and the binding of native methods, by library.
#include <vmpulse/catalog.h>

#include "jvm/native/handle_table.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

using Table = jniNativeInterface;

class Jni : public Probe {
 public:
  explicit Jni(Context& context)
      : context_(context), makers_(context.NewCap()), binders_(context.NewCap()) {
    instance = this;
  }

  void Prepare() override { CountBinds(); }

  // The hooks stay for good: another agent may have come to call them.
  bool Start(Java& /*java*/) override {
    CountBinds();
    if (next_.NewGlobalRef == nullptr) {
      context_.vm.PatchJniFunctions([this](Table& table) {
        next_.NewGlobalRef = std::exchange(table.NewGlobalRef, kNewGlobalRef);
        next_.NewWeakGlobalRef = std::exchange(table.NewWeakGlobalRef,
                                               New<&Table::NewWeakGlobalRef, VMPULSE_HANDLE_WEAK>);
        next_.DeleteGlobalRef =
            std::exchange(table.DeleteGlobalRef, Delete<&Table::DeleteGlobalRef>);
        next_.DeleteWeakGlobalRef =
            std::exchange(table.DeleteWeakGlobalRef, Delete<&Table::DeleteWeakGlobalRef>);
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
  // A handle's owner is the series in which it was counted.
  static HandleTable::Owner OwnerOf(LabelCap::Slot slot, vmpulse_handle_kind kind) {
    return static_cast<HandleTable::Owner>(slot << 2 | kind);
  }

  void CountBinds() {
    context_.binds.set_observer([](const std::string& library) {
      vmpulse_add(vmpulse_native_method_binds_total(instance->binders_.Count(library)), 1);
    });
    context_.binds.Listen();
  }

  template <auto kFunction, vmpulse_handle_kind kKind>
  static jobject JNICALL New(JNIEnv* env, jobject object) {
    const void* caller = __builtin_return_address(0);
    jobject handle = (instance->next_.*kFunction)(env, object);
    if (handle != nullptr && instance->is_on_) {
      Guarded([&] { instance->OnNew(env, handle, kKind, caller); });
    }
    return handle;
  }
  static constexpr auto kNewGlobalRef = New<&Table::NewGlobalRef, VMPULSE_HANDLE_GLOBAL>;

  // Forgotten first, because once it is deleted another thread may be given the same handle.
  template <auto kFunction>
  static void JNICALL Delete(JNIEnv* env, jobject handle) {
    if (handle != nullptr)
      Guarded([&] { instance->CountEnd(instance->handles_.Exchange(handle, 0)); });
    (instance->next_.*kFunction)(env, handle);
  }

  void OnNew(JNIEnv* env, jobject handle, vmpulse_handle_kind kind, const void* caller) {
    const std::string* library = context_.methods.Caller(env, caller);
    if (library == nullptr) return;
    const LabelCap::Ticket ticket = makers_.Find(*library);
    makers_.Weigh(ticket, 1);
    const char* label = makers_.Label(ticket.slot);
    // If it had an owner, the JVM itself freed that one.
    CountEnd(handles_.Exchange(handle, OwnerOf(ticket.slot, kind)));
    vmpulse_add(vmpulse_jni_handle_creations_total(kind, label), 1);
    vmpulse_gauge_add(vmpulse_jni_live_handles(kind, label), 1);
    vmpulse_jni_handle_deletions_total(kind, label);  // so that a pure leak has a rate of 0 here
  }

  // A handle from before the agent has no owner, and is left out of every figure.
  void CountEnd(HandleTable::Owner owner) const {
    if (owner == 0) return;
    const auto kind = static_cast<vmpulse_handle_kind>(owner & 3);
    const char* label = makers_.Label(owner >> 2);
    vmpulse_add(vmpulse_jni_handle_deletions_total(kind, label), 1);
    vmpulse_gauge_add(vmpulse_jni_live_handles(kind, label), -1);
  }

  static inline Jni* instance = nullptr;
  Context& context_;
  LabelCap& makers_;
  LabelCap& binders_;
  Table next_{};
  HandleTable handles_;
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeJni(Context& context) { return std::make_unique<Jni>(context); }

}  // namespace vmpulse::jvm
