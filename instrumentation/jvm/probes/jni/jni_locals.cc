// Local JNI handles, frames of them, and critical sections. This hooks every JNI function that
// returns a handle, and so is off unless asked for.
#include <vmpulse/catalog.h>

#include <cstdarg>

#include "jvm/labels/timed_families.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/jni/handle_table.h"
#include "jvm/probes/jni/local_frames.h"

namespace vmpulse::jvm {
namespace {

using Table = jniNativeInterface;

// The calling thread's outermost critical section. It can be thread-local, because a native frame
// pins a virtual thread to its carrier.
struct CriticalSection {
  int depth = 0;
  Clock::time_point start;
  SecondsSeries series;
};
constinit thread_local CriticalSection critical;

class JniLocalsProbe : public Probe {
 public:
  explicit JniLocalsProbe(Context& context)
      : context_(context),
        creators_(context.NewCap(admission::kLibraries)),
        sections_(context.NewCap(admission::kLibraries), vmpulse_jni_critical_sections_total,
                  vmpulse_jni_critical_seconds_total) {
    instance = this;
  }

  bool Start(Java& /*java*/) override {
    context_.binds.StartRecording();
    if (next_.NewLocalRef == nullptr) {
      context_.vm.PatchJniFunctions([this](Table& table) { Patch(table); });
    }
    is_on_ = true;
    return true;
  }

  void Stop(Java& /*java*/) override { is_on_ = false; }

 private:
  void Patch(Table& table) {
    HookCreators<
        &Table::AllocObject, &Table::CallNonvirtualObjectMethodA,
        &Table::CallNonvirtualObjectMethodV, &Table::CallObjectMethodA, &Table::CallObjectMethodV,
        &Table::CallStaticObjectMethodA, &Table::CallStaticObjectMethodV, &Table::DefineClass,
        &Table::ExceptionOccurred, &Table::FindClass, &Table::GetObjectArrayElement,
        &Table::GetObjectClass, &Table::GetObjectField, &Table::GetStaticObjectField,
        &Table::GetSuperclass, &Table::NewBooleanArray, &Table::NewByteArray, &Table::NewCharArray,
        &Table::NewDirectByteBuffer, &Table::NewDoubleArray, &Table::NewFloatArray,
        &Table::NewIntArray, &Table::NewLocalRef, &Table::NewLongArray, &Table::NewObjectA,
        &Table::NewObjectArray, &Table::NewObjectV, &Table::NewShortArray, &Table::NewString,
        &Table::NewStringUTF, &Table::ToReflectedField, &Table::ToReflectedMethod>(table);
    if (context_.vm.version() > 8) HookCreators<&Table::GetModule>(table);
    table.NewObject = CreateVariadic<&Table::NewObjectV, jclass>;
    table.CallObjectMethod = CreateVariadic<&Table::CallObjectMethodV, jobject>;
    table.CallStaticObjectMethod = CreateVariadic<&Table::CallStaticObjectMethodV, jclass>;
    table.CallNonvirtualObjectMethod =
        CreateVariadic<&Table::CallNonvirtualObjectMethodV, jobject, jclass>;

    Hook<&Table::DeleteLocalRef>(table, next_, Delete);
    Hook<&Table::PushLocalFrame>(table, next_, PushFrame);
    Hook<&Table::PopLocalFrame>(table, next_, PopFrame);
    Hook<&Table::GetPrimitiveArrayCritical>(table, next_,
                                            Acquire<&Table::GetPrimitiveArrayCritical>);
    Hook<&Table::GetStringCritical>(table, next_, Acquire<&Table::GetStringCritical>);
    Hook<&Table::ReleasePrimitiveArrayCritical>(table, next_,
                                                Release<&Table::ReleasePrimitiveArrayCritical>);
    Hook<&Table::ReleaseStringCritical>(table, next_, Release<&Table::ReleaseStringCritical>);
  }

  template <auto... kFunctions>
  void HookCreators(Table& table) {
    (Hook<kFunctions>(table, next_, Create<kFunctions>), ...);
  }

  template <auto kFunction, typename Handle, typename... Arguments>
  static Handle JNICALL Create(JNIEnv* env, Arguments... arguments) {
    return OnCreated(env, (instance->next_.*kFunction)(env, arguments...),
                     __builtin_return_address(0));
  }

  template <auto kFunction, typename... Targets>
  static jobject JNICALL CreateVariadic(JNIEnv* env, Targets... targets, jmethodID method, ...) {
    va_list arguments;
    va_start(arguments, method);
    jobject handle = (instance->next_.*kFunction)(env, targets..., method, arguments);
    va_end(arguments);
    return OnCreated(env, handle, __builtin_return_address(0));
  }

  template <typename Handle>
  static Handle OnCreated(JNIEnv* env, Handle handle, const void* caller) {
    if (handle != nullptr && instance->is_on_)
      UnlessAgentWork([&] { instance->OnNew(env, handle, caller); });
    return handle;
  }

  void OnNew(JNIEnv* env, jobject handle, const void* caller) {
    const std::string* library = context_.methods.CachedCaller(env, caller);
    if (library == nullptr) {
      handles_.Exchange(handle, 0);
      return;
    }
    const LabelCap::Slot slot = creators_.AddWeight(creators_.Find(*library)).slot;
    handles_.Exchange(handle, static_cast<HandleTable::Owner>(slot + 1));
    vmpulse_add(creations_[slot], 1);
    if (local_frames::IsAnyOpen()) local_frames::Add(handle, context_.methods.Current());
  }

  static void JNICALL Delete(JNIEnv* env, jobject handle) {
    const void* caller = __builtin_return_address(0);
    if (handle != nullptr && instance->is_on_)
      UnlessAgentWork([&] { instance->OnDelete(env, handle, caller); });
    instance->next_.DeleteLocalRef(env, handle);
  }

  void OnDelete(JNIEnv* env, jobject handle, const void* caller) {
    // The JVM frees most local handles without a JNI call. So a handle that the agent or the JVM
    // deletes may have a stale owner in the table, and is ignored.
    if (context_.methods.CachedCaller(env, caller) == nullptr) return;
    local_frames::Remove(handle);
    const HandleTable::Owner owner = handles_.Exchange(handle, 0);
    if (owner != 0) vmpulse_add(deletions_[static_cast<LabelCap::Slot>(owner - 1)], 1);
  }

  static jint JNICALL PushFrame(JNIEnv* env, jint capacity) {
    const jint result = instance->next_.PushLocalFrame(env, capacity);
    if (result == JNI_OK && instance->is_on_) {
      UnlessAgentWork([] { local_frames::Push(instance->context_.methods.Current()); });
    }
    return result;
  }

  static jobject JNICALL PopFrame(JNIEnv* env, jobject kept) {
    UnlessAgentWork([] {
      const std::optional<bool> held_any = local_frames::Pop();
      if (!held_any) return;
      vmpulse_add(
          vmpulse_jni_local_frame_pops_total(*held_any ? VMPULSE_POP_FREED : VMPULSE_POP_EMPTY), 1);
    });
    return OnCreated(env, instance->next_.PopLocalFrame(env, kept), __builtin_return_address(0));
  }

  template <auto kFunction, typename Elements, typename... Arguments>
  static Elements JNICALL Acquire(JNIEnv* env, Arguments... arguments) {
    const void* caller = __builtin_return_address(0);
    // It is found first, because inside the section the JVM must not be called.
    SecondsSeries series;
    if (instance->is_on_) UnlessAgentWork([&] { series = instance->SectionSeries(env, caller); });
    Elements elements = (instance->next_.*kFunction)(env, arguments...);
    if (elements == nullptr) return elements;
    if (series.cap != nullptr) {
      instance->sections_.Count(series);
      if (critical.depth == 0) critical = {.start = Clock::now(), .series = series};
    }
    if (series.cap != nullptr || critical.depth > 0) ++critical.depth;
    return elements;
  }

  SecondsSeries SectionSeries(JNIEnv* env, const void* caller) {
    const std::string* library = context_.methods.CachedCaller(env, caller);
    return library == nullptr ? SecondsSeries() : sections_.Find(*library);
  }

  template <auto kFunction, typename... Arguments>
  static void JNICALL Release(JNIEnv* env, Arguments... arguments) {
    if (critical.depth == 1) {
      critical.series.Add(std::chrono::duration<double>(Clock::now() - critical.start).count());
    }
    if (critical.depth > 0) --critical.depth;
    (instance->next_.*kFunction)(env, arguments...);
  }

  static inline JniLocalsProbe* instance = nullptr;
  Context& context_;
  LabelCap& creators_;
  CappedFamily<vmpulse_counter> creations_{
      creators_, std::bind_front(vmpulse_jni_handle_creations_total, VMPULSE_HANDLE_LOCAL)};
  CappedFamily<vmpulse_counter> deletions_{
      creators_, std::bind_front(vmpulse_jni_handle_deletions_total, VMPULSE_HANDLE_LOCAL)};
  TimedFamilies sections_;
  Table next_{};
  HandleTable handles_;
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeJniLocalsProbe(Context& context) {
  return std::make_unique<JniLocalsProbe>(context);
}

}  // namespace vmpulse::jvm
