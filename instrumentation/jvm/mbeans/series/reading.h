// Collects what one read of one bean gives.
#ifndef VMPULSE_JVM_MBEANS_SERIES_READING_H_
#define VMPULSE_JVM_MBEANS_SERIES_READING_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jvm/mbeans/series/series_maker.h"

namespace vmpulse::jvm::mbeans {

// A series that the bean's last read had too stays the same object, so that an unchanged bean is
// quick to recognise.
class Reading {
 public:
  // `previous` must stay as it is while this object lives.
  Reading(SeriesMaker& maker, std::span<const Entry> previous)
      : maker_(maker), previous_(previous) {
    entries.reserve(previous.size());
  }

  // Repeats one of the previous entries with a new value. Returns false, and does nothing, if the
  // series must be added anew.
  bool Keep(size_t slot, double value);
  // SeriesMaker::Describe explains the texts.
  void Add(uint32_t rule, double value, std::span<std::string> texts);

  std::vector<Entry> entries;
  std::map<uint32_t, size_t> cutoffs;  // By the position of the rule.
  // The first attribute with such a problem. It is empty if the problem is the whole bean's.
  std::optional<std::string> failed_attribute;
  std::optional<std::string> slow_attribute;

 private:
  std::shared_ptr<const Series> FindPrevious(uint32_t rule, const Series& series);

  SeriesMaker& maker_;
  std::span<const Entry> previous_;
  std::unordered_map<std::string_view, const Entry*> by_subject_;
  bool is_indexed_ = false;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_READING_H_
