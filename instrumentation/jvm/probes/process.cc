// The process's own use of the machine, for an exporter that cannot see it in /proc.
#include <dirent.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "common/text.h"
#include "format/vocabulary.h"
#include "jvm/own_files.h"
#include "jvm/probes/reading_probe.h"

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

double Seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

std::optional<double> CountDescriptors() {
  // From Linux 6.2 the folder's size is the count, which saves listing a server's every socket.
  struct stat status{};
  if (stat("/proc/self/fd", &status) == 0 && status.st_size > 0) return status.st_size;
  DIR* folder = opendir("/proc/self/fd");
  if (folder == nullptr) return std::nullopt;
  double count = -3;  // ".", ".." and the listing's own
  while (readdir(folder) != nullptr) ++count;
  closedir(folder);
  return count;
}

class ProcessProbe : public ReadingProbe {
 public:
  using ReadingProbe::ReadingProbe;

  bool Start(Java& /*java*/) override { return true; }

 private:
  void Read(Java& /*java*/, Readings& out) override {
    if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0) {
      out.Put(v::vmpulse_process_cpu_seconds_total,
              Seconds(usage.ru_utime) + Seconds(usage.ru_stime));
      out.Put(v::vmpulse_process_major_page_faults_total, static_cast<double>(usage.ru_majflt));
    }
    const std::string status = ReadOwnEntry("status");
    for (const auto& [key, family, unit] : kStatusLines) {
      std::string_view text = Trim(After(status, key));
      if (const auto number = TakeNumber(text))
        out.Put(*family, static_cast<double>(*number) * unit);
    }
    if (const auto count = CountDescriptors()) out.Put(v::vmpulse_process_open_fds, *count);
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
      out.Put(v::vmpulse_process_max_fds, static_cast<double>(limit.rlim_cur));
    }
  }
};

}  // namespace

std::unique_ptr<Probe> MakeProcess(Context& context) {
  return std::make_unique<ProcessProbe>(context);
}

}  // namespace vmpulse::jvm
