#include "model/snapshot/name_claims.h"

#include <algorithm>
#include <utility>

#include "format/rules.h"
#include "model/documented.h"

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
  std::vector<std::string> names = ClaimedNames(name, type);
  if (!Documented().Allows(names, holder) || !Allows(names, holder)) return false;
  Take(std::move(names), holder);
  return true;
}

const NameClaims& NameClaims::Documented() {
  static const NameClaims documented = [] {
    NameClaims claims;
    for (const auto& [name, type] : DocumentedFamilies())
      claims.Take(ClaimedNames(name, type), {name, TypeName(type)});
    return claims;
  }();
  return documented;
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
