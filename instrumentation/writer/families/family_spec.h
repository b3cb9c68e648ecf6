// Checking, comparing and copying a caller's declaration of a family.
#ifndef VMPULSE_WRITER_FAMILIES_FAMILY_SPEC_H_
#define VMPULSE_WRITER_FAMILIES_FAMILY_SPEC_H_

#include <vmpulse/vmpulse.h>

#include <cstddef>
#include <optional>

#include "format/family_spec.h"

namespace vmpulse::segment {

enum class Refusal {
  kBadName,
  kReservedName,
  kBadLabel,
  kBadBounds,
  kConflict,
  kNoSpace,
  kWrongType,
  kBadSetting,
};

// Returns why the declaration is invalid, if it is. The functions below take only valid ones.
std::optional<Refusal> Check(const vmpulse_family_spec& spec);

// How many combinations the enumerated labels have, each with VMPULSE_OVERFLOW as an extra value.
size_t Combinations(const vmpulse_family_spec& spec);

// Whether the two declare the same family: the same name, type, labels and bounds. Their help may
// differ.
bool IsSameFamily(const vmpulse_family_spec& a, const vmpulse_family_spec& b);

// Whether the two would put the same name in an exposition.
bool NamesCollide(const vmpulse_family_spec& a, const vmpulse_family_spec& b);

// Returns a deep copy in one block, to be released with free(), or null if memory runs out.
vmpulse_family_spec* Copy(const vmpulse_family_spec& spec);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FAMILIES_FAMILY_SPEC_H_
