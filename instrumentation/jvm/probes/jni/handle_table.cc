#include "jvm/probes/jni/handle_table.h"

#include <utility>

namespace vmpulse::jvm {

HandleTable::Owner HandleTable::Exchange(const void* handle, Owner owner) {
  // The division also drops the low bits, in which the JVM marks the handle's kind.
  const uintptr_t word = reinterpret_cast<uintptr_t>(handle) / sizeof(void*);
  const uintptr_t number = word / kWordsPerPage;
  Stripe& stripe = stripes_[number % stripes_.size()];
  const std::lock_guard lock(stripe.mutex);
  const auto entry =
      owner == 0 ? stripe.pages.find(number) : stripe.pages.try_emplace(number).first;
  if (entry == stripe.pages.end()) return 0;

  Page& page = entry->second;
  const Owner previous = std::exchange(page.owners[word % kWordsPerPage], owner);
  if (owner != 0) ++page.live;
  if (previous != 0) --page.live;
  // A stripe keeps its last page, or creating and deleting a single handle would allocate each
  // time.
  if (page.live == 0 && stripe.pages.size() > 1) stripe.pages.erase(entry);
  return previous;
}

}  // namespace vmpulse::jvm
