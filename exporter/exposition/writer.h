// Writes a snapshot in Prometheus' text format or in OpenMetrics.
#ifndef VMPULSE_EXPOSITION_WRITER_H_
#define VMPULSE_EXPOSITION_WRITER_H_

#include <set>
#include <string>
#include <string_view>

#include "exposition/buffer.h"
#include "model/snapshot/snapshot.h"

namespace vmpulse {

enum class ExpositionFormat { kText, kOpenMetrics };

struct ExpositionRequest {
  ExpositionFormat format = ExpositionFormat::kText;
  // If this is not empty, only the families that it names are written, with or without a suffix.
  std::set<std::string> names;
  // If this is not empty, the series of VMs with other names are left out.
  std::set<std::string> vms;

  [[nodiscard]] bool IsForAll() const { return names.empty() && vms.empty(); }
};

std::string_view ContentType(ExpositionFormat format);

std::string EscapedHelp(const std::string& help, ExpositionFormat format);

// Appends a valid exposition, whatever the VMs' files held. A series whose value is absent or out
// of range is left out. So is, in OpenMetrics alone, a counter that is NaN.
void WriteExposition(const Snapshot& snapshot, const ExpositionRequest& request, Buffer& out);

}  // namespace vmpulse

#endif  // VMPULSE_EXPOSITION_WRITER_H_
