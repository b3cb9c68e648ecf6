// Most of libFuzzer's own mutations break a size, and the file is refused at once. These keep the
// sizes true, and so reach what lies behind the reader.
#ifndef VMPULSE_TESTS_FUZZ_MUTATOR_H_
#define VMPULSE_TESTS_FUZZ_MUTATOR_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "fuzz/pieces.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace vmpulse::test {

using Random = std::minstd_rand;

// One of libFuzzer's mutations, which know the dictionary and what the code compares with.
inline std::string Mutated(std::string bytes, size_t max_size) {
  const size_t size = std::min(bytes.size(), max_size);
  bytes.resize(max_size);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, max_size));
  return bytes;
}

// Repeats the file, or drops, repeats, moves or changes one of its records.
inline size_t MutateFiles(const FileKind& kind, void (&change)(std::string& record, Random& random),
                          uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  Random random(seed);
  std::vector<std::string> files = kind.Files({reinterpret_cast<char*>(data), size});
  if (files.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string& file = files[random() % files.size()];
  std::vector<std::string> pieces = kind.Split(file);
  if (pieces.size() < 2) return LLVMFuzzerMutate(data, size, max_size);

  const auto any_record = [&] {
    return pieces.begin() + static_cast<std::ptrdiff_t>(1 + random() % (pieces.size() - 1));
  };
  const size_t choice = random() % 16;
  if (choice == 0) {
    pieces.erase(any_record());
  } else if (choice == 1) {
    const std::string copy = *any_record();
    pieces.insert(any_record() + 1, copy);
  } else if (choice == 2) {
    std::iter_swap(any_record(), any_record());
  } else {
    change(*any_record(), random);
  }
  const std::string before = files.size() == 1 && choice == 3 ? file : "";
  file = before + kind.Join(pieces);

  const std::string input = files.size() == 1 ? file : files[0] + files[1];
  return input.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_MUTATOR_H_
