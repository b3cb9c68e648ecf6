// What myvm.c does, in C++.
#include <vmpulse/catalog.h>
#include <vmpulse/events.h>

#include <cmath>
#include <cstdio>
#include <vmpulse/vmpulse.hpp>

int main() {
  const int error = vmpulse_init(nullptr);
  vmpulse::Counter(vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST)).Add(42);
  vmpulse::FractionalCounter(vmpulse_event_get("consumer", "ran")).Add(0.5);
  vmpulse::Gauge(vmpulse_monitors_inflated()).Add(3);
  vmpulse::Gauge(vmpulse_monitors_inflated()).Add(NAN);
  if (error == 0) std::puts(vmpulse_segment_path());
}
