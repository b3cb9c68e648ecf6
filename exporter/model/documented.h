// The families that docs/metrics.md describes. Their names are reserved for them.
#ifndef VMPULSE_MODEL_DOCUMENTED_H_
#define VMPULSE_MODEL_DOCUMENTED_H_

#include <string_view>
#include <unordered_map>

#include "format/family_spec.h"
#include "format/own_families.h"
#include "format/vocabulary.h"

namespace vmpulse {

// Returns each family's type by its name.
inline const std::unordered_map<std::string_view, segment::Type>& DocumentedFamilies() {
  static const auto types = [] {
    std::unordered_map<std::string_view, segment::Type> all;
    const auto add = [&all](const vmpulse_family_spec* spec) {
      if (spec != nullptr) all.emplace(spec->name, segment::TypeOf(*spec));
    };
    for (const catalog::Line& line : catalog::kLines) add(line.family);
    for (const catalog::Line& line : vocabulary::kLines) add(line.family);
    for (const vmpulse_family_spec& spec : segment::kOwnFamilies) add(&spec);
    return all;
  }();
  return types;
}

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_DOCUMENTED_H_
