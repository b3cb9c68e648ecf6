/* The standard families, ready to use from C and C++.
 *
 * Each family in <vmpulse/catalog.def> is a function of the same name. It takes a value per label,
 * declares the family on first use and returns the series' handle:
 *
 *   vmpulse_counter fast_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST);
 *   vmpulse::Gauge live = vmpulse_jni_live_handles(VMPULSE_HANDLE_GLOBAL, "libz.so");
 *
 * A VM that cannot tell which value applies passes the _UNSPECIFIED one. The rules of
 * <vmpulse/vmpulse.h> on failure and threads apply. */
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
#include <vmpulse/catalog.def>

/* The standard family of that name, for vmpulse_family_set_limit or for look-ups by text. NULL,
 * with errno set, if there is none (ENOENT) or it was refused. */
VMPULSE_API vmpulse_family* vmpulse_standard_family(const char* name) VMPULSE_STUB_ZERO;

VMPULSE_END

#endif /* VMPULSE_CATALOG_H_ */
