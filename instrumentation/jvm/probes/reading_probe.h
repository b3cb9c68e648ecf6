// A probe that does nothing but read numbers at each poll.
#ifndef VMPULSE_JVM_PROBES_READING_PROBE_H_
#define VMPULSE_JVM_PROBES_READING_PROBE_H_

#include "jvm/probes/probe.h"
#include "jvm/readings.h"

namespace vmpulse::jvm {

class ReadingProbe : public Probe {
 public:
  explicit ReadingProbe(Context& context) : context_(context) {}

  void Stop(Java& /*java*/) override { readings_.Finish(); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& java) final {
    try {
      Read(java, readings_);
    } catch (const std::exception&) {
      readings_.Finish();
      throw;
    }
    readings_.Finish();
  }

 protected:
  virtual void Read(Java& java, Readings& out) = 0;

  Context& context_;

 private:
  Readings readings_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_READING_PROBE_H_
