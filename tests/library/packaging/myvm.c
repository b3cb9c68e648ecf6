/* A C program that includes every header, and prints the path of its segment. */
#include <math.h>
#include <stdio.h>
#include <vmpulse/catalog.h>
#include <vmpulse/collector.h>
#include <vmpulse/events.h>
#include <vmpulse/jit.h>
#include <vmpulse/tables.h>

int main(void) {
  const int error = vmpulse_init(NULL);
  vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST), 42);
  vmpulse_event_add("consumer", "ran", 0.5);
  vmpulse_gauge_add(vmpulse_monitors_inflated(), 3);
  vmpulse_gauge_add(vmpulse_monitors_inflated(), NAN);
  if (error == 0) puts(vmpulse_segment_path());
  return 0;
}
