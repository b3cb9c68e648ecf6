#include "format/catalog.h"

#include <vmpulse/catalog.h>

#include <array>
#include <cerrno>
#include <cstddef>

#include "toolkit/declared.h"

namespace {

namespace catalog = vmpulse::catalog;

using catalog::Declared;

const char* Text(const vmpulse_label& /*label*/, const char* value) { return value; }

// C allows any integer in an enum. One that is out of range ends up in the overflow series.
const char* Text(const vmpulse_label& label, size_t value) {
  return value < label.value_count ? label.values[value] : nullptr;
}

}  // namespace

#define VMPULSE_AREA(...)
#define VMPULSE_OPEN(...)
#define VMPULSE_ENUM(...)
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(kind, family, help) \
  vmpulse_##kind family() { return vmpulse_##kind##_get(Declared<catalog::family>(), nullptr); }
#define VMPULSE_FAMILY_1(kind, family, a, help)                              \
  vmpulse_##kind family(vmpulse_##a first) {                                 \
    const std::array values{Text(catalog::a, first)};                        \
    return vmpulse_##kind##_get(Declared<catalog::family>(), values.data()); \
  }
#define VMPULSE_FAMILY_2(kind, family, a, b, help)                              \
  vmpulse_##kind family(vmpulse_##a first, vmpulse_##b second) {                \
    const std::array values{Text(catalog::a, first), Text(catalog::b, second)}; \
    return vmpulse_##kind##_get(Declared<catalog::family>(), values.data());    \
  }
#define VMPULSE_FAMILY_3(kind, family, a, b, c, help)                               \
  vmpulse_##kind family(vmpulse_##a first, vmpulse_##b second, vmpulse_##c third) { \
    const std::array values{Text(catalog::a, first), Text(catalog::b, second),      \
                            Text(catalog::c, third)};                               \
    return vmpulse_##kind##_get(Declared<catalog::family>(), values.data());        \
  }
#define VMPULSE_FAMILY_4(kind, family, a, b, c, d, help)                          \
  vmpulse_##kind family(vmpulse_##a first, vmpulse_##b second, vmpulse_##c third, \
                        vmpulse_##d fourth) {                                     \
    const std::array values{Text(catalog::a, first), Text(catalog::b, second),    \
                            Text(catalog::c, third), Text(catalog::d, fourth)};   \
    return vmpulse_##kind##_get(Declared<catalog::family>(), values.data());      \
  }
#include <vmpulse/catalog.def>

vmpulse_family* vmpulse_standard_family(const char* name) {
  const vmpulse_family_spec* spec = name == nullptr ? nullptr : catalog::Find(name);
  if (spec != nullptr) return vmpulse_declare(spec);
  errno = ENOENT;
  return nullptr;
}
