/* The loop that does not count, and the choice between the two. */
#include "lean.h"

#include <stdio.h>

vmpulse_opcodes* opcodes;

#define RUN run_plain
#define ENTER()
#define COUNT(opcode)
#define JUMPED()
#include "lean_loop.h"

static long run(const unsigned char* code, long value) {
  return opcodes ? run_counting(code, value) : run_plain(code, value);
}

int main(void) {
  const char* const mnemonics[] = {"decrement", "loop", "halt"};
  const unsigned char code[] = {DECREMENT, LOOP, HALT};
  if (vmpulse_init_if_enabled("lean") == 0) {
    opcodes = vmpulse_opcode_jump_table(mnemonics, OPCODE_COUNT);
  }
  printf("%ld\n", run(code, 1000));
  return 0;
}
