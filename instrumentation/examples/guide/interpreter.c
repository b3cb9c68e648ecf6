/* An interpreter that counts its instructions, their pairs and its local variables. */
#include <stdio.h>
#include <vmpulse/tables.h>

enum { LOAD, STORE, DECREMENT, LOOP, HALT, OPCODE_COUNT };
static const char* const mnemonics[] = {"load", "store", "decrement", "loop", "halt"};

static vmpulse_opcodes* opcodes;
static vmpulse_locals* locals;

static void start_counting(void) {
  vmpulse_init("countdown");
  opcodes = vmpulse_opcode_jump_table(mnemonics, OPCODE_COUNT);
  locals = vmpulse_local_table(7, 15);
}

static void interpret(const unsigned char* code, long* slots) {
  vmpulse_opcode_cursor counted = vmpulse_opcode_cursor_get(opcodes);
  const vmpulse_local_cursor accessed = vmpulse_local_cursor_get(locals);
  long value = 0;
  for (const unsigned char* pc = code;;) {
    vmpulse_count_opcode(&counted, *pc);
    switch (*pc++) {
      case LOAD:
        vmpulse_count_local(&accessed, VMPULSE_LOCAL_LOAD, 0, *pc);
        value = slots[*pc++];
        break;
      case STORE:
        vmpulse_count_local(&accessed, VMPULSE_LOCAL_STORE, 0, *pc);
        slots[*pc++] = value;
        break;
      case DECREMENT:
        --value;
        break;
      case LOOP:
        if (value > 0) {
          pc = code;
          vmpulse_count_jump(&counted);
        }
        break;
      default:
        return;
    }
  }
}

int main(void) {
  const unsigned char code[] = {LOAD, 1, DECREMENT, STORE, 1, LOOP, HALT};
  long slots[] = {0, 1000};
  start_counting();
  interpret(code, slots);
  printf("%ld\n", slots[1]);
  return 0;
}
