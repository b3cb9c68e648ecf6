// A VM that uses every class of the C++ API. It makes a segment only if VMPULSE_ENABLE is set.
#include <vmpulse/catalog.h>

#include <string>
#include <vmpulse/vmpulse.hpp>

int main() {
  vmpulse_init_if_enabled("cxx_vm");
  const auto calls = vmpulse::DeclareCounter("cxx_calls_total", "Calls.",
                                             vmpulse::Enumerated("kind", {"a", "b"}), "name");
  calls.SetLimit(1);
  const vmpulse::Counter first = calls.With("a", std::string("first"));
  for (int i = 0; i < 1000; ++i) first.Add();
  first.Add(-1);
  calls.With("b", "second").Add(5);

  const auto seconds = vmpulse::DeclareFractionalCounter("cxx_seconds_total", "Time.").With();
  seconds.Add(1.5);
  const auto depth = vmpulse::DeclareGauge("cxx_depth", "Depth.").With();
  depth.Set(100);
  depth.Clear();
  depth.Add(4);
  vmpulse::DeclareMaximum("cxx_peak", "Peak.").With().Observe(8);
  vmpulse::DeclareHistogram("cxx_size", "Sizes.", {1, 10}).With().Observe(10);
  const auto waits = vmpulse::DeclareSummary("cxx_wait", "Waits.").With();
  waits.Observe(1);
  waits.Add(2, 5);
  const auto build = vmpulse::DeclareInfo("cxx_build_info", "Build.", "version").With("1");
  build.Clear();
  build.Set();
  const vmpulse::Gauge live = vmpulse_jni_live_handles(VMPULSE_HANDLE_GLOBAL, "libz.so");
  live.Set(3);
  return calls && first.Value() == 1000 && seconds.Value() == 1.5 ? 0 : 1;
}
