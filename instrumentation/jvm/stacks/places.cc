#include "jvm/stacks/places.h"

#include <bit>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {

Places::Owner Places::App::OwnerAt(Stack& stack, size_t depth) const {
  const std::optional<jmethodID> method = stack.MethodAt(depth);
  if (!method) return Owner::kNone;
  const auto id = std::bit_cast<uintptr_t>(*method);
  std::atomic<uintptr_t>& entry = (*owners)[(id ^ (id >> 3) ^ (id >> 15)) % owners->size()];
  if (const uintptr_t known = entry; id != 0 && known >> 2 == id)
    return static_cast<Owner>(known & 3);
  const Frame& frame = *stack.At(depth);
  Owner owner = Owner::kJdk;
  if (!frame.is_jdk) owner = packages.Find(frame.type) == nullptr ? Owner::kLibrary : Owner::kApp;
  entry = id << 2 | static_cast<uintptr_t>(owner);
  return owner;
}

Place Places::Find(Stack& stack, size_t depth) const {
  const std::shared_ptr<const App> app = app_.Get();
  const auto label = [&] { return SiteLabel(stack.At(depth)->type, stack.At(depth)->method); };
  Owner owner = app->OwnerAt(stack, depth);
  while (owner == Owner::kJdk) owner = app->OwnerAt(stack, ++depth);
  if (owner == Owner::kNone) return {};

  Place place{label()};
  if (owner == Owner::kApp || app->packages.names().empty()) return place;
  while (owner != Owner::kApp && owner != Owner::kNone) owner = app->OwnerAt(stack, ++depth);
  if (owner == Owner::kApp) place.caller = label();
  return place;
}

}  // namespace vmpulse::jvm
