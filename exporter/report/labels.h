// Taking apart the label text that AppendLabel writes.
#ifndef VMPULSE_REPORT_LABELS_H_
#define VMPULSE_REPORT_LABELS_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace vmpulse::report {

// A value is valid UTF-8, and may hold newlines and tabs but no other control character.
using Labels = std::map<std::string, std::string, std::less<>>;

Labels ParseLabels(std::string_view text);
std::string RenderLabels(const Labels& labels);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_LABELS_H_
