// The same families, labels and values for vmpulse and for prometheus-cpp.
#ifndef VMPULSE_TESTS_BENCH_SERIES_H_
#define VMPULSE_TESTS_BENCH_SERIES_H_

#include <prometheus/counter.h>
#include <prometheus/registry.h>

#include <cstdint>
#include <string>
#include <vmpulse/vmpulse.hpp>

namespace vmpulse::test {

struct Shape {
  int families;
  int series_per_family;
};

// `declare` takes a family's name, and returns what takes the labels and value of each series.
inline void ForEachSeriesOf(Shape shape, const auto& declare) {
  for (int f = 0; f < shape.families; ++f) {
    const auto add = declare("bench_family_" + std::to_string(f) + "_events_total");
    for (int s = 0; s < shape.series_per_family; ++s) {
      add("com.example.service.Class" + std::to_string(s / 2), s % 2 == 0 ? "fast" : "slow",
          static_cast<uint32_t>(f * 7919 + s * 104729));
    }
  }
}

inline void FillSegment(Shape shape) {
  ForEachSeriesOf(shape, [](const std::string& name) {
    return [family = DeclareCounter(name.c_str(), "Events.", "class", "path")](
               const std::string& class_name, const char* path, uint32_t amount) {
      family.With(class_name, path).Add(amount);
    };
  });
}

inline void FillRegistry(Shape shape, prometheus::Registry& registry,
                         const prometheus::Labels& constants = {}) {
  ForEachSeriesOf(shape, [&](const std::string& name) {
    auto builder = prometheus::BuildCounter().Name(name).Help("Events.").Labels(constants);
    return [&family = builder.Register(registry)](const std::string& class_name, const char* path,
                                                  uint32_t amount) {
      family.Add({{"class", class_name}, {"path", path}}).Increment(amount);
    };
  });
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_SERIES_H_
