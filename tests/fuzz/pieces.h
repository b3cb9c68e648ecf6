// Taking files apart and putting them together, with no code of the readers.
#ifndef VMPULSE_TESTS_FUZZ_PIECES_H_
#define VMPULSE_TESTS_FUZZ_PIECES_H_

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::test {

// Zero if it is past the end.
template <typename Number>
Number NumberAt(std::string_view bytes, size_t offset) {
  Number number{};
  if (offset + sizeof number <= bytes.size()) memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

// Both kinds of file are a header, and then records that each start with their size.
struct FileKind {
  std::string_view magic;
  size_t header_size;
  size_t used_offset;
  size_t count_offset;  // 0 if the header does not count the records

  // Splits the input in two if the magic occurs again. No part is empty.
  [[nodiscard]] std::vector<std::string> Files(std::string_view input) const;

  // The header and the records, up to the first that does not fit. None without a whole header.
  [[nodiscard]] std::vector<std::string> Split(std::string_view file) const;

  // Joins the pieces, and corrects the sizes and the count in them.
  [[nodiscard]] std::string Join(const std::vector<std::string>& pieces) const;
};

inline constexpr FileKind kSegmentFile{{"VMPULSE\0", 8}, 384, 24, 0};
inline constexpr FileKind kPerfDataFile{"\xCA\xFE\xC0\xC0", 32, 8, 28};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_PIECES_H_
