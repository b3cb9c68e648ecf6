#include "jvm/stacks/places.h"

#include "jvm/labels/names.h"

namespace vmpulse::jvm {

Place Places::Find(Stack& stack, size_t depth) const {
  const Frame* site = stack.At(depth);
  while (site != nullptr && site->is_jdk) site = stack.At(++depth);
  if (site == nullptr) return {};

  Place place{SiteLabel(site->type, site->method)};
  const std::shared_ptr<const ClassFilter> app = app_.Get();
  if (app->names().empty()) return place;
  const Frame* caller = site;
  while (caller != nullptr && (caller->is_jdk || app->Find(caller->type) == nullptr)) {
    caller = stack.At(++depth);
  }
  if (caller != nullptr && caller != site) place.caller = SiteLabel(caller->type, caller->method);
  return place;
}

}  // namespace vmpulse::jvm
