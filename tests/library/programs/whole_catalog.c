/* Updates every standard family once, from C. Each label is "unspecified" or "text". */
#include <vmpulse/catalog.h>

#define VMPULSE_AREA(title)
#define VMPULSE_OPEN(type, label) static const vmpulse_##type any_##type = "text";
#define VMPULSE_ENUM(type, PREFIX, label, values) \
  static const vmpulse_##type any_##type = VMPULSE_##PREFIX##_UNSPECIFIED;
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(...)
#define VMPULSE_FAMILY_1(...)
#define VMPULSE_FAMILY_2(...)
#define VMPULSE_FAMILY_3(...)
#define VMPULSE_FAMILY_4(...)
#include <vmpulse/catalog.def>

#define UPDATE_counter(handle) vmpulse_add(handle, 1)
#define UPDATE_fractional_counter(handle) vmpulse_add_fractional(handle, 1)
#define UPDATE_gauge(handle) vmpulse_gauge_set(handle, 1)
#define UPDATE_maximum(handle) vmpulse_maximum_observe(handle, 1)
#define UPDATE_histogram(handle) vmpulse_histogram_observe(handle, 1)
#define UPDATE_info(handle) vmpulse_info_set(handle)

int main(void) {
  vmpulse_init("catalog");
#define VMPULSE_AREA(...)
#define VMPULSE_OPEN(...)
#define VMPULSE_ENUM(...)
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(kind, family, help) UPDATE_##kind(family());
#define VMPULSE_FAMILY_1(kind, family, a, help) UPDATE_##kind(family(any_##a));
#define VMPULSE_FAMILY_2(kind, family, a, b, help) UPDATE_##kind(family(any_##a, any_##b));
#define VMPULSE_FAMILY_3(kind, family, a, b, c, help) \
  UPDATE_##kind(family(any_##a, any_##b, any_##c));
#define VMPULSE_FAMILY_4(kind, family, a, b, c, d, help) \
  UPDATE_##kind(family(any_##a, any_##b, any_##c, any_##d));
#include <vmpulse/catalog.def>
  return 0;
}
