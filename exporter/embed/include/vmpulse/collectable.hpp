// The VM's counters for a prometheus::Exposer that it already has.
//
//   auto counters = vmpulse::MakeCollectable();  // keep it: an Exposer holds only a weak pointer
//   exposer.RegisterCollectable(counters);
//
// Only this header uses prometheus-cpp, so it works with whichever version the VM has. It is C++11.
#ifndef VMPULSE_COLLECTABLE_HPP_
#define VMPULSE_COLLECTABLE_HPP_

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>
#include <vmpulse/detail/reading.h>
#include <vmpulse/serve.h>

#include <memory>
#include <vector>

namespace vmpulse {
namespace internal {

class NoCollectable final : public prometheus::Collectable {
 public:
  std::vector<prometheus::MetricFamily> Collect() const override { return {}; }
};

#ifndef VMPULSE_DISABLE

class CollectableV1 final : public prometheus::Collectable {
 public:
  // It takes a function, because a process may have several static copies of libvmpulse. The
  // dynamic linker may take this class's code from any of them, so a direct call could reach the
  // wrong copy.
  explicit CollectableV1(const void* (*segment)()) : segment_(segment) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    const std::unique_ptr<const vmpulse_reading_v1, void (*)(const vmpulse_reading_v1*)> reading(
        vmpulse_read_v1(segment_()), vmpulse_free_reading_v1);
    std::vector<prometheus::MetricFamily> families(reading ? reading->family_count : 0);
    for (size_t i = 0; i < families.size(); ++i) Convert(reading->families[i], families[i]);
    return families;
  }

 private:
  static void Convert(const vmpulse_read_family_v1& from, prometheus::MetricFamily& to) {
    to.name = from.name;
    to.help = from.help;
    to.type = from.type == VMPULSE_COUNTER     ? prometheus::MetricType::Counter
              : from.type == VMPULSE_HISTOGRAM ? prometheus::MetricType::Histogram
              : from.type == VMPULSE_SUMMARY   ? prometheus::MetricType::Summary
                                               : prometheus::MetricType::Gauge;
    to.metric.resize(from.series_count);
    for (size_t i = 0; i < from.series_count; ++i) Convert(from.series[i], to.metric[i]);
  }

  // The family's type says which of these fields are looked at.
  static void Convert(const vmpulse_read_series_v1& from, prometheus::ClientMetric& to) {
    to.label.resize(from.label_count);
    for (size_t i = 0; i < from.label_count; ++i) {
      to.label[i].name = from.labels[i].name;
      to.label[i].value = from.labels[i].value;
    }
    to.counter.value = to.gauge.value = from.value;
    to.summary.sample_sum = to.histogram.sample_sum = from.value;
    to.summary.sample_count = to.histogram.sample_count = from.count;
    to.histogram.bucket.resize(from.bucket_count);
    for (size_t i = 0; i < from.bucket_count; ++i) {
      to.histogram.bucket[i].upper_bound = from.buckets[i].bound;
      to.histogram.bucket[i].cumulative_count = from.buckets[i].cumulative_count;
    }
  }

  const void* (*segment_)();
};

#endif

}  // namespace internal

// Gives what vmpulse_serve would serve. Register one with an Exposer, however many copies of
// libvmpulse the process has. Thread-safe.
static inline std::shared_ptr<prometheus::Collectable> MakeCollectable() {
#ifndef VMPULSE_DISABLE
  if (vmpulse_serve_this_copy() == 0) {
    return std::make_shared<internal::CollectableV1>(vmpulse_segment_memory);
  }
#endif
  return std::make_shared<internal::NoCollectable>();
}

}  // namespace vmpulse

#endif  // VMPULSE_COLLECTABLE_HPP_
