// libFuzzer's entry point for FuzzPerfData.
#include <array>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

constexpr size_t kType = 12;
constexpr size_t kDataOffset = 16;

void ChangeValue(std::string& entry, Random& random) {
  constexpr std::array<int64_t, 7> kNumbers = {0, 0, 1, -1, 4096, int64_t{1} << 61, INT64_MAX};
  const size_t offset = NumberAt<uint32_t>(entry, kDataOffset);
  if (offset <= kDataOffset || offset >= entry.size()) return;
  const size_t room = entry.size() - offset;
  std::string value = entry.substr(offset);
  if (entry[kType] == 'B') {
    value = Mutated(random() % 2 == 0 ? "" : value.substr(0, value.find('\0')), room);
  } else {
    value =
        random() % 2 == 0 ? BytesOf(kNumbers.at(random() % kNumbers.size())) : Mutated(value, room);
  }
  value.resize(room);
  entry.replace(offset, room, value);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return MutateFiles(kPerfDataFile, ChangeValue, data, size, max_size, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzPerfData({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace vmpulse::test
