#include "fuzz/pieces.h"

#include <cstdint>
#include <utility>

#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {

std::vector<std::string> FileKind::Files(std::string_view input) const {
  if (input.empty()) return {};
  const size_t second = input.find(magic, 1);
  if (second == std::string_view::npos) return {std::string(input)};
  return {std::string(input.substr(0, second)), std::string(input.substr(second))};
}

std::vector<std::string> FileKind::Split(std::string_view file) const {
  file = file.substr(0, NumberAt<uint32_t>(file, used_offset));
  std::vector<std::string> pieces;
  for (size_t size = header_size; size >= 8 && size <= file.size();
       size = NumberAt<uint32_t>(file, 0)) {
    pieces.emplace_back(file.substr(0, size));
    file.remove_prefix(size);
  }
  return pieces;
}

std::string FileKind::Join(const std::vector<std::string>& pieces) const {
  std::string file = pieces.front();
  for (size_t i = 1; i < pieces.size(); ++i) {
    std::string record = pieces[i];
    record.resize((record.size() + 7) / 8 * 8);
    file += Patched(record, 0, static_cast<uint32_t>(record.size()));
  }
  if (count_offset != 0) {
    file = Patched(std::move(file), count_offset, static_cast<uint32_t>(pieces.size() - 1));
  }
  return Patched(file, used_offset, static_cast<uint32_t>(file.size()));
}

}  // namespace vmpulse::test
