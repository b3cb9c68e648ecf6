#include "model/snapshot/name_claims.h"

#include <algorithm>
#include <utility>

#include "format/family_spec.h"
#include "format/own_families.h"
#include "format/rules.h"
#include "format/vocabulary.h"

namespace vmpulse {

std::vector<std::string> ClaimedNames(std::string_view name, Type type) {
  std::vector<std::string> names;
  for (const std::string_view suffix : segment::ClaimedSuffixes(type)) {
    names.emplace_back(segment::Stem(name, type)).append(suffix);
  }
  return names;
}

bool NameClaims::Claim(std::string_view name, Type type) {
  const Holder holder{name, TypeName(type)};
  if (Documented().Holds(holder)) return true;
  std::vector<std::string> names = ClaimedNames(name, type);
  if (!Documented().Allows(names, holder) || !Allows(names, holder)) return false;
  Take(std::move(names), holder);
  return true;
}

const NameClaims& NameClaims::Documented() {
  static const NameClaims documented = [] {
    NameClaims claims;
    const auto take = [&claims](const vmpulse_family_spec* spec) {
      if (spec == nullptr) return;
      const Type type = segment::TypeOf(*spec);
      claims.Take(ClaimedNames(spec->name, type), {spec->name, TypeName(type)});
    };
    std::ranges::for_each(catalog::kLines, take, &catalog::Line::family);
    std::ranges::for_each(vocabulary::kLines, take, &catalog::Line::family);
    for (const vmpulse_family_spec& spec : segment::kOwnFamilies) take(&spec);
    return claims;
  }();
  return documented;
}

bool NameClaims::Holds(const Holder& holder) const {
  const auto held = holders_.find(holder.name);
  return held != holders_.end() && held->second == holder;
}

bool NameClaims::Allows(const std::vector<std::string>& names, const Holder& holder) const {
  return std::ranges::all_of(names, [&](const std::string& name) {
    const auto held = holders_.find(name);
    return held == holders_.end() || held->second == holder;
  });
}

void NameClaims::Take(std::vector<std::string> names, const Holder& holder) {
  for (std::string& name : names) holders_.emplace(std::move(name), holder);
}

}  // namespace vmpulse
