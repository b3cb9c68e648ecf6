// The summary of native memory tracking, if the JVM was started with -XX:NativeMemoryTracking.
#include "common/text.h"
#include "format/vocabulary.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/base/polling_probe.h"

namespace vmpulse::jvm {
namespace {

std::optional<double> BytesAfter(std::string_view line, std::string_view key) {
  std::string_view text = After(line, key);
  const std::optional<uint64_t> number = TakeNumber(text);
  if (!number) return std::nullopt;
  return static_cast<double>(*number) * (text.starts_with("KB") ? 1024 : 1);
}

class NativeMemoryProbe : public PollingProbe {
 public:
  using PollingProbe::PollingProbe;

  bool Start(Java& java) override {
    if (!After(Summary(java), "Total: ").empty()) return true;
    if (context_.options.mode(probe::native_memory) == ProbeMode::kAuto) return false;
    throw Error(Reason::kNeedsRestart, "it needs a restart, with -XX:NativeMemoryTracking=summary");
  }

 private:
  // The smallest unit that JDK 8 accepts is KB.
  std::string Summary(Java& java) const {
    const std::string scale = context_.vm.version() > 8 ? "B" : "KB";
    return RunCommand(context_.vm, java, "VM.native_memory summary scale=" + scale);
  }

  // The lines are "Total: reserved=9, committed=5" and "-   Java Heap (reserved=4, committed=2)".
  void Read(Java& java, PolledValues& out) override {
    const std::string summary = Summary(java);
    for (std::string_view rest = summary; !rest.empty();) {
      const std::string_view line = TakeUntil(rest, '\n');
      const auto reserved = BytesAfter(line, "reserved=");
      const auto committed = BytesAfter(line, "committed=");
      if (!reserved || !committed || !(line.starts_with('-') || line.starts_with("Total:")))
        continue;
      const std::string_view head = line.substr(0, line.find_first_of("(:"));
      const std::string pool(Trim(head.substr(head.starts_with('-') ? 1 : 0)));
      out.Put(vocabulary::jvm_native_memory_reserved_bytes, *reserved, {pool.c_str()});
      out.Put(vocabulary::jvm_native_memory_committed_bytes, *committed, {pool.c_str()});
    }
  }
};

}  // namespace

std::unique_ptr<Probe> MakeNativeMemoryProbe(Context& context) {
  return std::make_unique<NativeMemoryProbe>(context);
}

}  // namespace vmpulse::jvm
