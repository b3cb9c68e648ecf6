// The table of the file formats that the exporter reads.
#ifndef VMPULSE_DISCOVERY_FORMATS_H_
#define VMPULSE_DISCOVERY_FORMATS_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "formats/file_format.h"
#include "formats/hotspot/format.h"
#include "formats/segment/format.h"

namespace vmpulse {

struct FormatRow {
  const FileFormat& (*format)();
  // The setting that replaces the format's default folder, or null if it has none.
  std::optional<std::vector<std::string>> config::PathSettings::* folders;
};

// The order matters for a VM that has files of several formats: a file can join only the files of
// its own or an earlier format, and the earliest format decides whether the VM is alive.
inline constexpr auto kFormats = std::to_array<FormatRow>({
    {SegmentFormat, &config::PathSettings::segments},
    {hotspot::PerfDataFormat, &config::PathSettings::perfdata},
});

// Returns the position of the format's row.
inline size_t RowOf(const FileFormat& format) {
  size_t row = 0;
  while (&kFormats.at(row).format() != &format) ++row;
  return row;
}

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_FORMATS_H_
