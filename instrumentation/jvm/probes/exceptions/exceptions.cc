// Counts the stack traces that Throwable.fillInStackTrace captures. Unlike JVMTI's exception
// events, this does not disable the compilers' optimisations of throw and catch.
#include <vmpulse/catalog.h>

#include "jvm/probes/base/probe.h"
#include "jvm/probes/exceptions/captures.h"

namespace vmpulse::jvm {
namespace {

using Fill = jobject (*)(JNIEnv*, jobject, jint);

class ExceptionsProbe : public Probe {
 public:
  explicit ExceptionsProbe(Context& context)
      : vm_(context.vm),
        others_(context.Shared<Captures>()),
        captures_(context.NewCap(admission::kEvents), vmpulse_stack_trace_captures_total),
        wrapper_(context.events, context.binds, reinterpret_cast<void*>(WrappedFill)) {
    instance = this;
  }

  bool Start(Java& java) override {
    jclass throwable = java.Class("java/lang/Throwable");
    if (wrapper_.next() == nullptr) {
      jvm_fill_ = reinterpret_cast<decltype(jvm_fill_)>(Vm::Function("JVM_FillInStackTrace"));
      if (vm_.version() > 8) {
        depth_field_ = java.Field(throwable, "depth", "I");
      } else {
        jvm_depth_ = reinterpret_cast<decltype(jvm_depth_)>(Vm::Function("JVM_GetStackTraceDepth"));
      }
      depths_ = vmpulse_stack_trace_depth();
      max_depth_ = vmpulse_stack_trace_max_depth();
    }
    wrapper_.Install(
        java, throwable,
        {"fillInStackTrace", "(I)Ljava/lang/Throwable;", reinterpret_cast<void*>(PlainFill)});
    is_on_ = true;
    return true;
  }

  void Stop(Java& /*java*/) override { is_on_ = false; }

 private:
  static jobject JNICALL PlainFill(JNIEnv* env, jobject exception, jint /*unused*/) {
    instance->jvm_fill_(env, exception);
    return exception;
  }

  static jobject JNICALL WrappedFill(JNIEnv* env, jobject exception, jint unused) {
    static constinit thread_local ReentryGuard reentry;
    if (!reentry.Enter()) return PlainFill(env, exception, unused);
    jobject result = reinterpret_cast<Fill>(instance->wrapper_.next())(env, exception, unused);
    reentry.Leave();
    if (result != nullptr && instance->is_on_)
      UnlessAgentWork([&] { instance->Count(env, exception); });
    return result;
  }

  void Count(JNIEnv* env, jobject exception) {
    const auto signature = vm_.SignatureOf(env, exception);
    captures_.CountClass(signature.get());
    const jint depth = depth_field_ != nullptr ? env->GetIntField(exception, depth_field_)
                                               : jvm_depth_(env, exception);
    vmpulse_histogram_observe(depths_, depth);
    vmpulse_maximum_observe(max_depth_, depth);
    others_.event.Dispatch({env, exception, signature.get(), depth});
  }

  static inline ExceptionsProbe* instance = nullptr;
  const Vm& vm_;
  const Captures& others_;
  CappedCounters captures_;
  MethodWrapper wrapper_;
  void (*jvm_fill_)(JNIEnv*, jobject) = nullptr;
  jint (*jvm_depth_)(JNIEnv*, jobject) = nullptr;
  jfieldID depth_field_ = nullptr;
  vmpulse_histogram depths_{};
  vmpulse_maximum max_depth_{};
  std::atomic<bool> is_on_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeExceptionsProbe(Context& context) {
  return std::make_unique<ExceptionsProbe>(context);
}

}  // namespace vmpulse::jvm
