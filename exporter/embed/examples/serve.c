#include <stdio.h>
#include <string.h>
#include <vmpulse/serve.h>

int main(void) {
  const int error = vmpulse_serve(NULL);
  if (error != 0) fprintf(stderr, "not serving: %s\n", strerror(error));
  if (error == 0) fprintf(stderr, "serving on port %d\n", vmpulse_serve_port());

  vmpulse_family* family = vmpulse_counter_family("myvm_lines_total", "Lines read.", NULL, 0);
  const vmpulse_counter lines = vmpulse_counter_get(family, NULL);
  for (int c = getchar(); c != EOF; c = getchar()) vmpulse_add(lines, c == '\n');
  return 0;
}
