#include "procfs/usage.h"

#include <unistd.h>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse {
namespace {

void ReadMemory(const Process& process, ProcessUsage& usage) {
  const std::string text = process.Read("statm").value_or("");
  const auto fields = Split(text, " ");
  if (fields.size() < 6 || fields[0] == "0") return;  // all zero once its main thread has ended
  const auto bytes = [&fields](size_t i) {
    return ParseNumber<int64_t>(fields[i]).value_or(0) * sysconf(_SC_PAGESIZE);
  };
  usage.virtual_bytes = bytes(0);
  usage.resident_bytes = bytes(1);
  // gVisor writes 0 in all the later fields. On Linux, the size of the data and stack is never 0.
  if (bytes(5) != 0) usage.anonymous_bytes = bytes(1) - bytes(2);
}

}  // namespace

ProcessUsage ReadUsage(const Process& process, const Process::Stat& stat) {
  ProcessUsage usage{.cpu_seconds = static_cast<double>(stat.cpu_ticks) /
                                    static_cast<double>(sysconf(_SC_CLK_TCK)),
                     .open_fds = CountDescriptors(process.Path("fd"))};
  ReadMemory(process, usage);
  return usage;
}

std::optional<int64_t> ReadDescriptorLimit(const Process& process) {
  constexpr std::string_view kKey = "Max open files";
  const std::string text = process.Read("limits").value_or("");
  const size_t start = text.find(kKey);
  if (start == std::string::npos) return std::nullopt;
  const auto words = Split(std::string_view(text).substr(start + kKey.size(), 32), " ");
  return words.empty() ? std::nullopt : ParseNumber<int64_t>(words.front());
}

}  // namespace vmpulse
