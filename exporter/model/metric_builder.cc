#include "model/metric_builder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "format/family_spec.h"

namespace vmpulse {
namespace {

template <typename T>
using BytesOf =
    std::array<char, sizeof(T)>;  // NOLINT(bugprone-sizeof-expression): T may be a pointer

template <typename T>
void AppendBytesOf(std::string& out, T value) {
  const auto bytes = std::bit_cast<BytesOf<T>>(value);
  out.append(bytes.data(), bytes.size());
}

template <typename T>
T TakeBytesOf(std::string_view& rest) {
  BytesOf<T> bytes{};
  rest.remove_prefix(rest.copy(bytes.data(), bytes.size()));
  return std::bit_cast<T>(bytes);
}

}  // namespace

void MetricBuilder::Put(const vmpulse_family_spec& spec, std::optional<int64_t> number,
                        const LabelValues& labels) {
  if (!number) return;
  if (spec.type != VMPULSE_COUNTER) {
    Add(spec, labels, {.real = static_cast<double>(*number)});
  } else if (*number >= 0) {
    Add(spec, labels, {.counts = std::array{static_cast<uint64_t>(*number)}});
  }
}

void MetricBuilder::PutReal(const vmpulse_family_spec& spec, std::optional<double> number,
                            const LabelValues& labels) {
  if (!number) return;
  if (spec.type != VMPULSE_COUNTER) {
    Add(spec, labels, {.real = *number});
  } else {
    Add(spec, labels, {.counts = std::array{static_cast<uint64_t>(*number)}});
  }
}

void MetricBuilder::PutSummary(const vmpulse_family_spec& spec, std::optional<int64_t> count,
                               std::optional<double> sum, const LabelValues& labels) {
  if (count && sum) Add(spec, labels, {*sum, std::array{static_cast<uint64_t>(*count)}});
}

void MetricBuilder::Add(const vmpulse_family_spec& spec, const LabelValues& labels,
                        Numbers numbers) {
  AppendBytesOf(series_, &spec);
  for (size_t i = 0; i < spec.label_count; ++i) {
    AppendBytesOf(series_, labels.at(i).size());
    series_.append(labels[i]);
  }
  EncodeValue(segment::TypeOf(spec), numbers, cells_);
}

std::vector<MetricFamily> MetricBuilder::MakeFamilies() const {
  std::vector<MetricFamily> families;
  std::vector<const vmpulse_family_spec*> specs;
  std::string_view rest = series_;
  for (uint32_t ordinal = 0, cell = 0; !rest.empty(); ++ordinal) {
    const auto* spec = TakeBytesOf<const vmpulse_family_spec*>(rest);
    LabelValues values(spec->label_count);
    for (std::string_view& value : values) {
      const auto size = TakeBytesOf<size_t>(rest);
      value = rest.substr(0, size);
      rest.remove_prefix(size);
    }
    const auto index = static_cast<size_t>(std::ranges::find(specs, spec) - specs.begin());
    if (index == specs.size()) {
      std::vector<std::string_view> names;
      for (const vmpulse_label& label : segment::LabelsOf(*spec)) names.emplace_back(label.name);
      families.emplace_back(spec->name, spec->help, segment::TypeOf(*spec), names);
      specs.push_back(spec);
    }
    families[index].Add(values, cell, ordinal);
    cell += static_cast<uint32_t>(families[index].cells_per_series());
  }
  for (MetricFamily& family : families) family.Sort();
  return families;
}

void MetricBuilder::Update(MetricSet& set) && {
  if (set.built_from != series_) {
    set.families = MakeFamilies();
    set.built_from = std::move(series_);
  }
  set.cells = std::move(cells_);
}

MetricSet MetricBuilder::Finish() && {
  MetricSet set;
  std::move(*this).Update(set);
  return set;
}

}  // namespace vmpulse
