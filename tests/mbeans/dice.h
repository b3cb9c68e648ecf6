// Random choices that are the same for a seed with any standard library.
#ifndef VMPULSE_TESTS_MBEANS_DICE_H_
#define VMPULSE_TESTS_MBEANS_DICE_H_

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace vmpulse::test {

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % static_cast<uint32_t>(most - least + 1));
  }
  bool Percent(int chance) { return Between(1, 100) <= chance; }

  template <typename Range>
  auto& Among(Range& range) {
    return *std::next(std::begin(range), Between(0, static_cast<int>(std::size(range)) - 1));
  }
  std::string OneOf(const std::vector<std::string>& words) { return Among(words); }

  // Returns different words, in a random order.
  std::vector<std::string> Some(std::vector<std::string> words, int least, int most) {
    for (std::string& word : words) std::swap(word, Among(words));
    words.resize(std::min(words.size(), static_cast<size_t>(Between(least, most))));
    return words;
  }

 private:
  std::mt19937 random_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_DICE_H_
