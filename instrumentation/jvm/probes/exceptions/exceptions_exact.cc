// Counts every throw. Merely holding the capability for this event makes throwing many times slower
// for the rest of the JVM's life, and the JVM grants it only at start-up.
#include <vmpulse/catalog.h>

#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {
namespace {

constexpr jvmtiCapabilities kExceptionEvents = {.can_generate_exception_events = 1};

class ExactExceptionsProbe : public Probe {
 public:
  explicit ExactExceptionsProbe(Context& context)
      : vm_(context.vm),
        cap_(context.NewCap()),
        on_throw_(context.events.AddListener<&jvmtiEventCallbacks::Exception>(
            [this](JNIEnv* env, jthread, jmethodID, jlocation, jobject exception, jmethodID,
                   jlocation) {
              if (std::exchange(is_counter_rethrow, false)) return;
              UnlessAgentWork([&] { Count(env, exception); });
            })) {}

  void Prepare() override { vm_.Acquire(kExceptionEvents); }

  bool Start(Java& /*java*/) override {
    if (!vm_.TryAcquire(kExceptionEvents)) {
      throw Error(Reason::kNeedsRestart, "it needs a restart, with exceptions=exact in -agentpath");
    }
    on_throw_.SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override { on_throw_.SetEnabled(false); }

 private:
  void Count(JNIEnv* env, jobject exception) {
    vmpulse_add(throws_[cap_.AddWeight(cap_.FindClass(vm_.SignatureOf(env, exception).get()))], 1);
  }

  const Vm& vm_;
  LabelCap& cap_;
  Listener& on_throw_;
  CappedCounters throws_{cap_, vmpulse_exceptions_thrown_total};
};

}  // namespace

std::unique_ptr<Probe> MakeExactExceptionsProbe(Context& context) {
  return std::make_unique<ExactExceptionsProbe>(context);
}

}  // namespace vmpulse::jvm
