/* The loop that counts. */
#include "lean.h"

#define RUN run_counting
#define ENTER()                 \
  vmpulse_opcode_cursor cursor; \
  if (!vmpulse_unchecked_cursor_get(&cursor, opcodes)) return run_plain(code, value)
#define COUNT(opcode) vmpulse_unchecked_count(&cursor, opcode)
#define JUMPED() vmpulse_unchecked_jump(&cursor)
#include "lean_loop.h"
