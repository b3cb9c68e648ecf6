// Every throw. Merely holding the capability for this makes throwing many times slower, for the
// life of the JVM, and it is granted only at start-up.
#include <vmpulse/catalog.h>

#include "jvm/failure.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

constexpr jvmtiCapabilities kExceptionEvents = {.can_generate_exception_events = 1};

class ExactExceptions : public Probe {
 public:
  explicit ExactExceptions(Context& context) : vm_(context.vm), cap_(context.NewCap()) {
    instance = this;
    context.vm.callbacks().Exception = [](jvmtiEnv*, JNIEnv* env, jthread, jmethodID, jlocation,
                                          jobject exception, jmethodID, jlocation) {
      if (!std::exchange(is_own_rethrow, false)) OnEvent([&] { instance->Count(env, exception); });
    };
  }

  void Prepare() override { vm_.Acquire(kExceptionEvents); }

  bool Start(Java& /*java*/) override {
    if (!vm_.TryAcquire(kExceptionEvents)) {
      throw Failure(Reason::kNeedsRestart,
                    "it needs a restart, with exceptions=exact in -agentpath");
    }
    vm_.Listen({JVMTI_EVENT_EXCEPTION}, true);
    return true;
  }

  void Stop(Java& /*java*/) override { vm_.Listen({JVMTI_EVENT_EXCEPTION}, false); }

 private:
  void Count(JNIEnv* env, jobject exception) {
    vmpulse_add(throws_[cap_.Weigh(cap_.FindClass(vm_.SignatureOf(env, exception).get()))], 1);
  }

  static inline ExactExceptions* instance = nullptr;
  const Vm& vm_;
  LabelCap& cap_;
  Counts throws_{cap_, vmpulse_exceptions_thrown_total};
};

}  // namespace

std::unique_ptr<Probe> MakeExactExceptions(Context& context) {
  return std::make_unique<ExactExceptions>(context);
}

}  // namespace vmpulse::jvm
