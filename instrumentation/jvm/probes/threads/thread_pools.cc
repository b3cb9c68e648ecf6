// Threads and their CPU time, by their name without its numbers.
#include <vmpulse/catalog.h>

#include <map>
#include <string>

#include "jvm/labels/capped_gauges.h"
#include "jvm/probes/threads/task_table.h"

namespace vmpulse::jvm {
namespace {

// A JVM has about 15 pools of its own, so half of the series go to the first names.
constexpr Admission kPoolSizes{.first_come_share = 0.5, .least_amount = 4};
constexpr Admission kPoolCpu{.first_come_share = 0.5, .least_amount = 0.005};

// Returns a name such as "session-*" for "session-alice".
std::string FirstWordOf(const std::string& pool) {
  const size_t end = pool.find_first_of(" -_:/#@.[(", 1);
  return end == std::string::npos ? pool : pool.substr(0, end + 1) + "*";
}

class ThreadPoolsProbe : public Probe {
 public:
  explicit ThreadPoolsProbe(Context& context)
      : context_(context),
        table_(context.Shared<TaskTable>()),
        sizes_cap_(context.NewCap(kPoolSizes)),
        sizes_(sizes_cap_, vmpulse_thread_pool_threads),
        cpu_(context.NewCap(kPoolCpu), vmpulse_thread_pool_cpu_seconds_total) {}

  // On a JDK that is not known, only a later attach can start the probe.
  void Prepare() override {
    if (context_.IsJdkKnown()) table_.CountFromProcessStart();
  }

  bool Start(Java& java) override {
    table_.AddUser(java, *this);
    table_.set_cpu_sink(
        [this](const std::string& pool, Seconds time) { cpu_.Count(pool, time.count()); });
    return true;
  }

  void Stop(Java& /*java*/) override {
    table_.set_cpu_sink(nullptr);
    table_.RemoveUser(*this);
    sizes_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& java) override {
    try {
      table_.Update(java);
    } catch (const std::exception&) {
      sizes_.Clear();
      throw;
    }
    std::map<std::string, double> sizes;
    for (const auto& [id, thread] : table_.threads()) ++sizes[thread.pool];
    if (const auto unnamed = sizes.extract("")) sizes[kUnspecified] += unnamed.mapped();

    // Threads that leak may all have different names. Those that get no series are grouped.
    const auto all = static_cast<double>(table_.threads().size());
    std::map<std::string, double> grouped;
    for (const auto& [pool, size] : sizes) {
      grouped[sizes_cap_.FindLevel(pool, size, all) != 0 ? pool : FirstWordOf(pool)] += size;
    }
    sizes_.Replace(grouped);
  }

 private:
  Context& context_;
  TaskTable& table_;
  LabelCap& sizes_cap_;
  CappedGauges sizes_;
  CappedFractionalCounters cpu_;
};

}  // namespace

std::unique_ptr<Probe> MakeThreadPoolsProbe(Context& context) {
  return std::make_unique<ThreadPoolsProbe>(context);
}

}  // namespace vmpulse::jvm
