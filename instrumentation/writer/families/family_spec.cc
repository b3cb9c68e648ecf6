#include "writer/families/family_spec.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "format/rules.h"

namespace vmpulse::segment {
namespace {

// This is limited because room for every combination is reserved when a family is declared.
constexpr size_t kMaxCombinations = 4096;

std::span<const char* const> ValuesOf(const vmpulse_label& label) {
  return {label.values, label.value_count};
}

bool SameText(const char* a, const char* b) { return strcmp(a, b) == 0; }

bool IsValidValue(const char* value) {
  return value != nullptr && strlen(value) <= kMaxValueBytes && !SameText(value, VMPULSE_OVERFLOW);
}

bool AreValidLabels(const vmpulse_family_spec& spec) {
  if (spec.label_count > kMaxLabels || (spec.label_count > 0 && spec.labels == nullptr)) {
    return false;
  }
  std::array<std::string_view, kMaxLabels> names;
  size_t count = 0;
  size_t combinations = 1;
  for (const vmpulse_label& label : LabelsOf(spec)) {
    if (label.name == nullptr || label.value_count >= kMaxCombinations ||
        (label.value_count > 0 && label.values == nullptr)) {
      return false;
    }
    combinations *= label.value_count + 1;
    if (combinations > kMaxCombinations || !std::ranges::all_of(ValuesOf(label), IsValidValue)) {
      return false;
    }
    names[count++] = label.name;
  }
  return AreValidLabelNames({names.data(), count});
}

// Copies items into one block of memory. Given a null block, it only measures the size that they
// need.
class Packer {
 public:
  explicit Packer(char* block) : block_(block) {}

  template <typename T>
  T* Put(const T* items, size_t count) {
    size_ = (size_ + alignof(T) - 1) / alignof(T) * alignof(T);
    T* place = block_ == nullptr ? nullptr : reinterpret_cast<T*>(block_ + size_);
    if (place != nullptr) std::copy_n(items, count, place);
    size_ += sizeof(std::array<T, 1>) * count;
    return place;
  }

  const char* PutText(const char* text, size_t most) {
    const char* place = Put(text, strnlen(text, most));
    Put("", 1);
    return place;
  }

  [[nodiscard]] size_t size() const { return size_; }

 private:
  char* block_;
  size_t size_ = 0;
};

vmpulse_family_spec* Pack(const vmpulse_family_spec& spec, Packer& packer) {
  vmpulse_family_spec* copy = packer.Put(&spec, 1);
  const char* name = packer.PutText(spec.name, kMaxNameBytes);
  const char* help = packer.PutText(spec.help == nullptr ? "" : spec.help, kMaxHelpBytes);
  const double* bounds = packer.Put(spec.bounds, spec.bound_count);
  vmpulse_label* labels = packer.Put(spec.labels, spec.label_count);
  for (size_t i = 0; i < spec.label_count; ++i) {
    const vmpulse_label& label = spec.labels[i];
    const char* label_name = packer.PutText(label.name, kMaxNameBytes);
    const char** values = packer.Put<const char*>(label.values, label.value_count);
    for (size_t v = 0; v < label.value_count; ++v) {
      const char* value = packer.PutText(label.values[v], kMaxValueBytes);
      if (values != nullptr) values[v] = value;
    }
    if (labels != nullptr) labels[i] = {label_name, values, label.value_count};
  }
  if (copy != nullptr) {
    *copy = {spec.type, name, help, labels, spec.label_count, bounds, spec.bound_count};
  }
  return copy;
}

}  // namespace

std::optional<Refusal> Check(const vmpulse_family_spec& spec) {
  if (spec.type < VMPULSE_COUNTER || spec.type > VMPULSE_INFO) return Refusal::kWrongType;
  if (spec.name == nullptr || !IsValidFamilyName(spec.name, TypeOf(spec))) return Refusal::kBadName;
  if (IsReservedFamilyName(spec.name) ||
      std::string_view(spec.name).starts_with("vmpulse_library_")) {
    return Refusal::kReservedName;
  }
  if (!AreValidLabels(spec)) return Refusal::kBadLabel;
  if ((spec.bound_count > 0 && spec.bounds == nullptr) ||
      !AreValidBounds({spec.bounds, spec.bound_count}, TypeOf(spec))) {
    return Refusal::kBadBounds;
  }
  return std::nullopt;
}

size_t Combinations(const vmpulse_family_spec& spec) {
  size_t combinations = 1;
  for (const vmpulse_label& label : LabelsOf(spec)) combinations *= label.value_count + 1;
  return combinations;
}

bool IsSameFamily(const vmpulse_family_spec& a, const vmpulse_family_spec& b) {
  const auto same_label = [](const vmpulse_label& x, const vmpulse_label& y) {
    return SameText(x.name, y.name) && (x.value_count == 0 || y.value_count == 0 ||
                                        std::ranges::equal(ValuesOf(x), ValuesOf(y), SameText));
  };
  return a.type == b.type && SameText(a.name, b.name) &&
         std::ranges::equal(LabelsOf(a), LabelsOf(b), same_label) &&
         std::ranges::equal(std::span(a.bounds, a.bound_count), std::span(b.bounds, b.bound_count));
}

bool NamesCollide(const vmpulse_family_spec& a, const vmpulse_family_spec& b) {
  std::pair shorter{Stem(a.name, TypeOf(a)), TypeOf(a)};
  std::pair longer{Stem(b.name, TypeOf(b)), TypeOf(b)};
  if (shorter.first.size() > longer.first.size()) std::swap(shorter, longer);
  if (!longer.first.starts_with(shorter.first)) return false;
  // No suffix ends with another, so the longer stem itself must be one of the shorter's names.
  longer.first.remove_prefix(shorter.first.size());
  return std::ranges::count(ClaimedSuffixes(shorter.second), longer.first) > 0;
}

vmpulse_family_spec* Copy(const vmpulse_family_spec& spec) {
  Packer measure(nullptr);
  Pack(spec, measure);
  auto* block = static_cast<char*>(malloc(measure.size()));
  if (block == nullptr) return nullptr;
  Packer packer(block);
  return Pack(spec, packer);
}

}  // namespace vmpulse::segment
