/* An interpreter that costs next to nothing while dormant, and what an array does while it counts.
 */
#ifndef VMPULSE_EXAMPLES_GUIDE_LEAN_H_
#define VMPULSE_EXAMPLES_GUIDE_LEAN_H_

#include <vmpulse/tables.h>

enum { DECREMENT, LOOP, HALT, OPCODE_COUNT };

extern vmpulse_opcodes* opcodes;

long run_plain(const unsigned char* code, long value);
long run_counting(const unsigned char* code, long value);

#endif /* VMPULSE_EXAMPLES_GUIDE_LEAN_H_ */
