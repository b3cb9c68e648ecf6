// The one place where series become text.
#ifndef VMPULSE_EXPOSITION_WRITER_H_
#define VMPULSE_EXPOSITION_WRITER_H_

#include <set>
#include <string>
#include <string_view>

#include "exposition/buffer.h"
#include "model/snapshot.h"

namespace vmpulse {

enum class Format { kText, kOpenMetrics };

struct ExpositionRequest {
  Format format = Format::kText;
  // If any are given, only the families that go by one of these names, with or without a suffix.
  std::set<std::string> names;
};

std::string_view ContentType(Format format);

std::string EscapedHelp(const MetricFamily& family, Format format);

// Appends a valid exposition, whatever the cells hold. A value that cannot be right, such as a
// negative count, leaves its series out.
void WriteExposition(const Snapshot& snapshot, const ExpositionRequest& request, Buffer& out);

}  // namespace vmpulse

#endif  // VMPULSE_EXPOSITION_WRITER_H_
