/* Counting by name. */
#include <stdio.h>
#include <vmpulse/events.h>

int main(void) {
  vmpulse_init("events");

  vmpulse_event_add("inliner", "callee too big", 1);
  vmpulse_event_add("compiler", "megabytes of IR", 0.25);

  const vmpulse_fractional_counter misses = vmpulse_event_get("inline cache", "miss");
  for (int i = 0; i < 1000; ++i) vmpulse_add_fractional(misses, 1);

  vmpulse_fractional_counter found;
  if (vmpulse_event_find("inliner", "callee too big", &found) == 0) {
    printf("%g not inlined\n", vmpulse_fractional_counter_value(found));
  }
  return 0;
}
