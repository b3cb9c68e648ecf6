#include "jvm/probes/leaks/heap_samples.h"

#include <set>
#include <string_view>

#include "jvm/stacks/thinning.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxRecords = 16;

}  // namespace

template <typename Predicate>
void HeapSamples::DropIf(JNIEnv* env, Predicate should_drop) {
  for (HeapSample& sample : samples_) {
    if (should_drop(sample)) env->DeleteWeakGlobalRef(std::exchange(sample.object, nullptr));
  }
  std::erase_if(samples_, [](const HeapSample& sample) { return sample.object == nullptr; });
}

void HeapSamples::DropAll(JNIEnv* env) {
  DropIf(env, [](const HeapSample&) { return true; });
}

void HeapSamples::DropCollected(JNIEnv* env) {
  DropIf(env, [env](const HeapSample& sample) {
    return env->IsSameObject(sample.object, nullptr) == JNI_TRUE;
  });
}

void HeapSamples::KeepAbout(JNIEnv* env, size_t count) {
  double sum = 0;
  for (const HeapSample& sample : samples_) sum += sample.bytes;
  DropIf(env, [&](HeapSample& sample) {
    return !KeepAmong(sample.bytes, sum, static_cast<double>(count));
  });
}

void HeapSamples::LimitLarge(JNIEnv* env, Clock::time_point since, double size) {
  std::set<std::string_view> spared;
  for (auto sample = samples_.rbegin(); sample != samples_.rend(); ++sample) {
    if (!sample->is_record || sample->birth < since) continue;
    sample->is_record = spared.size() < kMaxRecords && spared.insert(sample->labels).second;
  }
  const auto is_limited = [since](const HeapSample& sample) {
    return sample.size >= HeapSample::kLargeSize && sample.birth >= since && !sample.is_record;
  };
  // Chance may keep too many, and then a smaller part is tried.
  for (double aim = size;; aim *= 0.75) {
    double held = 0;
    std::map<std::string, double> sums;
    for (const HeapSample& sample : samples_) {
      if (!is_limited(sample)) continue;
      held += sample.size;
      sums[sample.labels] += sample.bytes;
    }
    if (held <= 2 * size) return;
    const double part = aim / static_cast<double>(sums.size());
    DropIf(env, [&](HeapSample& sample) {
      return is_limited(sample) &&
             !KeepAmong(sample.bytes, sums[sample.labels], part / sample.size);
    });
  }
}

std::map<std::string, double> HeapSamples::BytesBefore(Clock::time_point time) const {
  std::map<std::string, double> bytes;
  for (const HeapSample& sample : samples_) {
    if (sample.birth < time) bytes[sample.labels] += sample.bytes;
  }
  return bytes;
}

}  // namespace vmpulse::jvm
