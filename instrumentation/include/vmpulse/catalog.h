/* The standard families, ready to use from C and C++.
 *
 * Each family in <vmpulse/catalog.def> has a function of the same name. The function takes one
 * value for each label, declares the family on first use and returns the series' handle:
 *
 *   vmpulse_counter fast_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST);
 *   vmpulse::Gauge live = vmpulse_jni_live_handles(VMPULSE_HANDLE_GLOBAL, "libz.so");
 *
 * A VM that cannot tell which value of a label applies passes the constant that ends in
 * _UNSPECIFIED. The rules of <vmpulse/vmpulse.h> on errors and threads apply. */
#ifndef VMPULSE_CATALOG_H_
#define VMPULSE_CATALOG_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

#define VMPULSE_AREA(title)
#define VMPULSE_OPEN(type, label) typedef const char* vmpulse_##type;
#define VMPULSE_VALUE(constant, text) , VMPULSE_##constant
#define VMPULSE_ENUM(type, PREFIX, label, values) \
  typedef enum vmpulse_##type{VMPULSE_##PREFIX##_UNSPECIFIED values} vmpulse_##type;
#define VMPULSE_BOUNDS(family, ...)
#define VMPULSE_FUNCTION_(kind, family, ...) \
  VMPULSE_API vmpulse_##kind family(__VA_ARGS__) VMPULSE_STUB_HANDLE(vmpulse_##kind);
#define VMPULSE_FAMILY_0(kind, family, help) VMPULSE_FUNCTION_(kind, family, void)
#define VMPULSE_FAMILY_1(kind, family, a, help) VMPULSE_FUNCTION_(kind, family, vmpulse_##a first)
#define VMPULSE_FAMILY_2(kind, family, a, b, help) \
  VMPULSE_FUNCTION_(kind, family, vmpulse_##a first, vmpulse_##b second)
#define VMPULSE_FAMILY_3(kind, family, a, b, c, help) \
  VMPULSE_FUNCTION_(kind, family, vmpulse_##a first, vmpulse_##b second, vmpulse_##c third)
#define VMPULSE_FAMILY_4(kind, family, a, b, c, d, help)                                    \
  VMPULSE_FUNCTION_(kind, family, vmpulse_##a first, vmpulse_##b second, vmpulse_##c third, \
                    vmpulse_##d fourth)
#include <vmpulse/catalog.def>

/* Returns the standard family of that name, for vmpulse_family_set_limit or for looking up series
 * by strings. Returns NULL and sets errno if there is no such family (ENOENT) or it was refused. */
VMPULSE_API vmpulse_family* vmpulse_standard_family(const char* name) VMPULSE_STUB_ZERO;

VMPULSE_END

#endif /* VMPULSE_CATALOG_H_ */
