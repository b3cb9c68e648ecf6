#include "report/labels.h"

#include "model/metric_set.h"

namespace vmpulse::report {

Labels ParseLabels(std::string_view text) {
  Labels labels;
  while (!text.empty()) {
    size_t at = text.find('=');
    std::string& value = labels[std::string(text.substr(0, at))];
    for (at += 2; text[at] != '"'; ++at) {
      const bool is_escaped = text[at] == '\\';
      if (is_escaped) ++at;
      value += is_escaped && text[at] == 'n' ? '\n' : text[at];
    }
    text.remove_prefix(at + 2);
  }
  return labels;
}

std::string RenderLabels(const Labels& labels) {
  std::string text;
  for (const auto& [name, value] : labels) AppendLabel(text, name, value);
  return text;
}

}  // namespace vmpulse::report
