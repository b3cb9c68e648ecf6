#include "jvm/native/bind_events.h"

#include <bit>
#include <exception>

#include "jvm/class_files.h"

namespace vmpulse::jvm {
namespace {

struct Task {
  std::function<void()> work;
  std::exception_ptr failure;
};

void JNICALL Resume(JNIEnv* /*env*/, jclass /*binder*/, jlong address) {
  auto* task = std::bit_cast<Task*>(address);
  try {
    task->work();
  } catch (const std::exception&) {
    task->failure = std::current_exception();
  }
}

}  // namespace

BindEvents::BindEvents(Vm& vm, NativeMethods& methods) : vm_(vm), methods_(methods) {
  instance = this;
  vm.callbacks().NativeMethodBind = OnBind;
}

void BindEvents::Listen() {
  vm_.Acquire({.can_generate_native_method_bind_events = 1});
  vm_.Listen({JVMTI_EVENT_NATIVE_METHOD_BIND}, true);
}

void BindEvents::Wrap(Java& java, jclass type, const Java::Native& plain, Wrapper& wrapper) {
  if (wrapper.next != nullptr) return;
  Listen();
  if (wrapper.method.exchange(java.Method(type, plain.name, plain.signature)) == nullptr) {
    wrappers_.at(wrapper_count_++) = &wrapper;
  }
  RunAsBootCode(java, [&] { java.Bind(type, plain); });
}

// In the first events of a start-up there is no JNIEnv, and JVMTI answers no question.
void JNICALL BindEvents::OnBind(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/,
                                jmethodID method, void* code, void** new_code) {
  for (Wrapper* wrapper : instance->wrappers_) {
    if (wrapper == nullptr || wrapper->method != method || code == wrapper->hook) continue;
    wrapper->next = code;
    *new_code = wrapper->hook;
  }
  Guarded([&] {
    const std::string* library = instance->methods_.NoteBind(method, code);
    const Observer observer = instance->observer_;
    if (library != nullptr && observer != nullptr) observer(*library);
  });
}

void BindEvents::RunAsBootCode(Java& java, std::function<void()> work) {
  if (binder_ == nullptr) {
    binder_ = java.Keep(
        java.Define(class_files::Binder(), {"resume", "(J)V", reinterpret_cast<void*>(Resume)}));
  }
  Task task{std::move(work)};
  java.CallStatic<void>(binder_, "run", "(J)V", reinterpret_cast<jlong>(&task));
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace vmpulse::jvm
