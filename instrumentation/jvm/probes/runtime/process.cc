// The process's use of CPU, memory and files, for an exporter that cannot see the process in /proc.
#include <sys/resource.h>

#include <cstdint>

#include "common/files.h"
#include "common/text.h"
#include "format/vocabulary.h"
#include "jvm/probes/base/polling_probe.h"

namespace vmpulse::jvm {
namespace {

namespace v = vocabulary;

struct StatusLine {
  std::string_view key;
  const vmpulse_family_spec* family;
  double unit;
};

constexpr std::array<StatusLine, 4> kStatusLines = {{
    {"\nVmSize:", &v::vmpulse_process_virtual_memory_bytes, 1024},
    {"\nVmRSS:", &v::vmpulse_process_resident_memory_bytes, 1024},
    {"\nRssAnon:", &v::vmpulse_process_anonymous_memory_bytes, 1024},
    {"\nThreads:", &v::vmpulse_process_threads, 1},
}};

double SecondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

class ProcessProbe : public PollingProbe {
 public:
  using PollingProbe::PollingProbe;

  bool Start(Java& /*java*/) override { return true; }

 private:
  void Read(Java& /*java*/, PolledValues& out) override {
    if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0) {
      out.Put(v::vmpulse_process_cpu_seconds_total,
              SecondsOf(usage.ru_utime) + SecondsOf(usage.ru_stime));
      // gVisor gives 0 for both kinds of fault. On Linux, no program runs without a minor one.
      if (usage.ru_minflt != 0) {
        out.Put(v::vmpulse_process_major_page_faults_total, static_cast<double>(usage.ru_majflt));
      }
    }
    const std::string status = ReadFile("/proc/self/status", SIZE_MAX).value_or("");
    for (const auto& [key, family, unit] : kStatusLines) {
      std::string_view text = Trim(After(status, key));
      if (const auto number = TakeNumber(text))
        out.Put(*family, static_cast<double>(*number) * unit);
    }
    if (const auto count = CountDescriptors("/proc/self/fd")) {
      out.Put(v::vmpulse_process_open_fds, static_cast<double>(*count));
    }
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
      out.Put(v::vmpulse_process_max_fds, static_cast<double>(limit.rlim_cur));
    }
  }
};

}  // namespace

std::unique_ptr<Probe> MakeProcessProbe(Context& context) {
  return std::make_unique<ProcessProbe>(context);
}

}  // namespace vmpulse::jvm
