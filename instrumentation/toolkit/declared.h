// A standard family, declared on first use.
#ifndef VMPULSE_TOOLKIT_DECLARED_H_
#define VMPULSE_TOOLKIT_DECLARED_H_

#include <vmpulse/vmpulse.h>

#include <atomic>

namespace vmpulse::catalog {

// Returns the family, or null if it was refused. Once it has succeeded, it takes no lock.
template <const vmpulse_family_spec& kSpec>
vmpulse_family* Declared() {
  static std::atomic<vmpulse_family*> family = nullptr;
  if (family.load() == nullptr) family.store(vmpulse_declare(&kSpec));
  return family.load();
}

}  // namespace vmpulse::catalog

#endif  // VMPULSE_TOOLKIT_DECLARED_H_
