// Writes labels and strings as format/readings.h lays them out.
#ifndef VMPULSE_JVM_MBEANS_SERIES_ENCODING_H_
#define VMPULSE_JVM_MBEANS_SERIES_ENCODING_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vmpulse::jvm::mbeans {

using Labels = std::vector<std::pair<std::string, std::string>>;

template <typename Plain>
void AppendBytes(const Plain& value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// A text that is too long is cut before the character that does not fit.
void AppendText(std::string_view text, std::string& out);

// The labels must be sorted by name.
std::string EncodeLabels(const Labels& labels);
Labels DecodeLabels(std::string_view bytes);

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_ENCODING_H_
