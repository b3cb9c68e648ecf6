// The series in which the agent reports on its reading of MBeans.
#ifndef VMPULSE_JVM_MBEANS_SERIES_OWN_SERIES_H_
#define VMPULSE_JVM_MBEANS_SERIES_OWN_SERIES_H_

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "format/vocabulary.h"
#include "jvm/mbeans/series/series.h"

namespace vmpulse::jvm::mbeans {

// They are readings too, so that they come and go with the beans that they name.
class OwnSeries {
 public:
  static constexpr size_t kMaxFamilies = 32;

  // The label values are in the order of the family's declaration.
  void Add(const vmpulse_family_spec& family, double value,
           std::initializer_list<std::string_view> label_values = {});

  [[nodiscard]] bool HasSameSeries(const OwnSeries& other) const;
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_OWN_SERIES_H_
