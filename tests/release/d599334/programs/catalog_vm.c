/* Updates every standard family with every combination of its enumerated labels. Each series gets
 * an amount made of its enum constants, so a constant that changes its meaning shows. */
#include <vmpulse/catalog.h>

#define VMPULSE_AREA(title)
#define VMPULSE_OPEN(type, label) \
  enum { type##_count = 1 };      \
  static vmpulse_##type type##_at(int i) { return i == 0 ? label : ""; }
#define VMPULSE_VALUE(constant, text) +1
#define VMPULSE_ENUM(type, PREFIX, label, values) \
  enum { type##_count = 1 values };               \
  static vmpulse_##type type##_at(int i) { return (vmpulse_##type)i; }
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(...)
#define VMPULSE_FAMILY_1(...)
#define VMPULSE_FAMILY_2(...)
#define VMPULSE_FAMILY_3(...)
#include <vmpulse/catalog.def>

#define UPDATE_counter(handle, amount) vmpulse_add(handle, (uint64_t)(amount))
#define UPDATE_fractional_counter(handle, amount) vmpulse_add_fractional(handle, amount)
#define UPDATE_gauge(handle, amount) vmpulse_gauge_set(handle, amount)
#define UPDATE_maximum(handle, amount) vmpulse_maximum_observe(handle, amount)
#define UPDATE_histogram(handle, amount) vmpulse_histogram_observe(handle, amount)
#define UPDATE_info(handle, amount) vmpulse_info_set(handle)
#define EACH(i, type) for (int i = 0; i < type##_count; ++i)

int main(void) {
#define VMPULSE_AREA(...)
#define VMPULSE_OPEN(...)
#define VMPULSE_ENUM(...)
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(kind, family, help) UPDATE_##kind(family(), 1);
#define VMPULSE_FAMILY_1(kind, family, a, help) EACH(i, a) UPDATE_##kind(family(a##_at(i)), 1 + i);
#define VMPULSE_FAMILY_2(kind, family, a, b, help) \
  EACH(i, a) EACH(j, b) UPDATE_##kind(family(a##_at(i), b##_at(j)), 1 + i + 100 * j);
#define VMPULSE_FAMILY_3(kind, family, a, b, c, help) \
  EACH(i, a) EACH(j, b) EACH(k, c)                    \
  UPDATE_##kind(family(a##_at(i), b##_at(j), c##_at(k)), 1 + i + 100 * j + 10000 * k);
#include <vmpulse/catalog.def>
  /* What was counted earlier carries over into the segment. */
  return vmpulse_init("catalog_vm");
}
