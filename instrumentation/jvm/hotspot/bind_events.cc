#include "jvm/hotspot/bind_events.h"

#include <bit>
#include <exception>

#include "jvm/hotspot/bound_code.h"
#include "jvm/hotspot/class_archive.h"
#include "jvm/java/class_files.h"

namespace vmpulse::jvm {
namespace {

struct Task {
  std::function<void()> work;
  std::exception_ptr error;
};

void JNICALL Resume(JNIEnv* /*env*/, jclass /*binder*/, jlong address) {
  auto* task = std::bit_cast<Task*>(address);
  try {
    task->work();
  } catch (const std::exception&) {
    task->error = std::current_exception();
  }
}

}  // namespace

// In the first bind events of a start-up there is no JNIEnv, and JVMTI functions fail. So neither
// listener in this file uses them.
BindEvents::BindEvents(const Vm& vm, EventDispatcher& events, NativeMethods& methods)
    : vm_(vm),
      methods_(methods),
      library_bound_([this](bool is_on) {
        if (is_on) StartRecording();
      }),
      recorder_(events.AddListener<&jvmtiEventCallbacks::NativeMethodBind>(
          [this, &methods](JNIEnv*, jthread, jmethodID method, void* code, void**) {
            const std::string* library = methods.RecordBind(method, code);
            if (library != nullptr) library_bound_.Dispatch(*library);
          })) {}

void BindEvents::StartRecording() {
  vm_.Acquire({.can_generate_native_method_bind_events = 1});
  recorder_.SetEnabled(true);
}

void BindEvents::RunAsBootCode(Java& java, std::function<void()> work) {
  if (binder_ == nullptr) {
    RequireNoClassArchive(vm_, java);
    binder_ = java.NewGlobal(
        java.Define(class_files::Binder(), {"resume", "(J)V", reinterpret_cast<void*>(Resume)}));
  }
  Task task{std::move(work)};
  java.CallStatic<void>(binder_, "run", "(J)V", reinterpret_cast<jlong>(&task));
  if (task.error) std::rethrow_exception(task.error);
}

void* BindEvents::ForeignCode(Java& java, jclass type, jmethodID method) const {
  void* code = BoundCode(vm_, java, type, method);
  return methods_.IsJdkOrAgent(code) ? nullptr : code;
}

MethodWrapper::MethodWrapper(EventDispatcher& events, BindEvents& binds, void* hook)
    : binds_(binds),
      listener_(events.AddListener<&jvmtiEventCallbacks::NativeMethodBind>(
          [this, hook](JNIEnv*, jthread, jmethodID method, void* code, void** new_code) {
            if (method != method_ || code == hook) return;
            next_ = code;
            *new_code = hook;
          })) {}

void MethodWrapper::Install(Java& java, jclass type, const Java::Native& plain) {
  if (next_ != nullptr) return;
  binds_.StartRecording();
  method_ = java.Method(type, plain.name, plain.signature);
  void* const foreign = binds_.ForeignCode(java, type, method_);
  listener_.SetEnabled(true);
  binds_.RunAsBootCode(java, [&] { java.Bind(type, plain); });
  // An agent that hooks by RegisterNatives, as async-profiler does, sees no bind event and has just
  // been replaced. One that listens has put its hook back, before or behind ours.
  if (foreign != nullptr && binds_.ForeignCode(java, type, method_) == nullptr) {
    void* expected = plain.code;
    next_.compare_exchange_strong(expected, foreign);
  }
}

}  // namespace vmpulse::jvm
