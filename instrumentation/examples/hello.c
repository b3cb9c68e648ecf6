#include <stdio.h>
#include <string.h>
#include <vmpulse/catalog.h>

int main(void) {
  const int error = vmpulse_init("hello");
  if (error != 0) fprintf(stderr, "counters are not visible: %s\n", strerror(error));

  const char* names[] = {"kind"};
  const char* values[] = {"static"};
  vmpulse_family* calls = vmpulse_counter_family("hello_calls_total", "Calls made.", names, 1);
  const vmpulse_counter static_calls = vmpulse_counter_get(calls, values);
  const vmpulse_counter fast_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST);

  for (int i = 0; i < 1000; ++i) {
    vmpulse_add(static_calls, 1);
    vmpulse_add(fast_enters, 2);
  }
  if (error == 0) puts(vmpulse_segment_path());
  return 0;
}
