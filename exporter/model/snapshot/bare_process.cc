#include "model/snapshot/bare_process.h"

#include <array>
#include <utility>
#include <variant>

#include "format/process_names.h"
#include "format/vocabulary.h"
#include "model/metric_builder.h"

namespace vmpulse {
namespace {

struct BareName {
  const vmpulse_family_spec& own;
  const vmpulse_family_spec& bare;
};

constexpr std::array kBareNames = std::to_array<BareName>({
    {vocabulary::vmpulse_process_cpu_seconds_total, vocabulary::process_cpu_seconds_total},
    {vocabulary::vmpulse_process_max_fds, vocabulary::process_max_fds},
    {vocabulary::vmpulse_process_open_fds, vocabulary::process_open_fds},
    {vocabulary::vmpulse_process_resident_memory_bytes, vocabulary::process_resident_memory_bytes},
    {vocabulary::vmpulse_process_virtual_memory_bytes, vocabulary::process_virtual_memory_bytes},
});
static_assert(kBareNames.size() + 1 == segment::kBareProcessNames.size(), "with the start time");

}  // namespace

std::optional<MetricSet> BareCopyOf(const MetricFamily& family, const MetricSet& set) {
  if (family.series().empty() || !family.label_names().empty()) return std::nullopt;
  for (const auto& [own, bare] : kBareNames) {
    if (family.name() != own.name || family.type() != static_cast<Type>(own.type)) continue;
    const Value value = set.ValueOf(family, family.series().front());
    const auto* real = std::get_if<double>(&value);
    if (real == nullptr) break;
    MetricBuilder builder;
    builder.PutReal(bare, *real);
    return std::move(builder).Finish();
  }
  return std::nullopt;
}

MetricSet BareStartTimeOf(const Vm& vm) {
  MetricBuilder builder;
  if (vm.start_time > 0) builder.PutReal(vocabulary::process_start_time_seconds, vm.start_time);
  return std::move(builder).Finish();
}

}  // namespace vmpulse
