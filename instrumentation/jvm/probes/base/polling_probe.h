// The base class of probes that have no listeners, and only read values at each poll.
#ifndef VMPULSE_JVM_PROBES_BASE_POLLING_PROBE_H_
#define VMPULSE_JVM_PROBES_BASE_POLLING_PROBE_H_

#include "jvm/probes/base/polled_values.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {

class PollingProbe : public Probe {
 public:
  explicit PollingProbe(Context& context) : context_(context) {}

  void Stop(Java& /*java*/) override { values_.EndPoll(); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& java) final {
    try {
      Read(java, values_);
    } catch (const std::exception&) {
      values_.EndPoll();
      throw;
    }
    values_.EndPoll();
  }

 protected:
  virtual void Read(Java& java, PolledValues& out) = 0;

  Context& context_;

 private:
  PolledValues values_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_POLLING_PROBE_H_
