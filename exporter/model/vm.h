// One process, with all that its sources say about it.
#ifndef VMPULSE_MODEL_VM_H_
#define VMPULSE_MODEL_VM_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/metric_set.h"

namespace vmpulse {

enum class Source { kProcess, kPerfData, kSegment };
inline constexpr std::array<std::string_view, 3> kSourceNames = {"proc", "perfdata", "segments"};

// In the order in which VMs win a dispute.
enum class Liveness { kAlive, kUnknown, kDead };
inline constexpr std::array<std::string_view, 3> kLivenessNames = {"up", "unknown", "down"};

// The name that a table like those above gives to an enumerator.
template <size_t kCount, typename Enum>
constexpr std::string_view NameOf(const std::array<std::string_view, kCount>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

struct Vm {
  struct Part {
    Source source;
    const MetricSet* metrics;  // borrowed from the source, until it is next read
    uint64_t instance = 0;     // the same for a file and its copies
  };

  std::string name;
  std::string pid;
  std::string container_id;
  std::vector<std::string> files;
  std::vector<Part> parts;

  Liveness liveness = Liveness::kUnknown;
  std::string why_unknown;
  std::optional<bool> clean_exit;
  double start_time = 0;

  // Lower for a VM that was found earlier. Unlike a start time, no file can claim it.
  uint64_t seniority = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_VM_H_
