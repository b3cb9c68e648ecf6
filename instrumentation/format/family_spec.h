// Accessors for a family's declaration.
#ifndef VMPULSE_FORMAT_FAMILY_SPEC_H_
#define VMPULSE_FORMAT_FAMILY_SPEC_H_

#include <vmpulse/vmpulse.h>

#include <span>

#include "format/layout.h"

namespace vmpulse::segment {

inline Type TypeOf(const vmpulse_family_spec& spec) { return static_cast<Type>(spec.type); }

inline std::span<const vmpulse_label> LabelsOf(const vmpulse_family_spec& spec) {
  return {spec.labels, spec.label_count};
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_FAMILY_SPEC_H_
