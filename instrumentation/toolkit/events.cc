#include <vmpulse/catalog.h>
#include <vmpulse/events.h>

#include <array>
#include <cerrno>

#include "format/catalog.h"
#include "toolkit/declared.h"
#include "writer/writer.h"

void vmpulse_event_add(const char* group, const char* event, double amount) {
  vmpulse_add_fractional(vmpulse_events_total(group, event), amount);
}

vmpulse_fractional_counter vmpulse_event_get(const char* group, const char* event) {
  return vmpulse_events_total(group, event);
}

int vmpulse_event_find(const char* group, const char* event, vmpulse_fractional_counter* found) {
  namespace catalog = vmpulse::catalog;
  const std::array values{group, event};
  const uint32_t cell = vmpulse::segment::Writer::Instance().Find(
      vmpulse::segment::Unwrap(catalog::Declared<catalog::vmpulse_events_total>()), values.data());
  if (cell == 0) return ENOENT;
  if (found != nullptr) *found = {cell};
  return 0;
}
