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
        throws_(context.NewCap(admission::kEvents), vmpulse_exceptions_thrown_total),
        on_throw_(context.events.AddListener<&jvmtiEventCallbacks::Exception>(
            [this](JNIEnv* env, jthread, jmethodID, jlocation, jobject exception, jmethodID,
                   jlocation) {
              if (std::exchange(is_counter_rethrow, false)) return;
              UnlessAgentWork([&] { throws_.CountClass(vm_.SignatureOf(env, exception).get()); });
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
  const Vm& vm_;
  CappedCounters throws_;
  Listener& on_throw_;
};

}  // namespace

std::unique_ptr<Probe> MakeExactExceptionsProbe(Context& context) {
  return std::make_unique<ExactExceptionsProbe>(context);
}

}  // namespace vmpulse::jvm
