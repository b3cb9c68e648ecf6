/* What a JIT compiler emits to count an event in a counter's shared cell. */
#ifndef VMPULSE_EXAMPLES_GUIDE_EMIT_COUNT_H_
#define VMPULSE_EXAMPLES_GUIDE_EMIT_COUNT_H_

#include <string.h>
#include <vmpulse/jit.h>

static inline uint8_t* emit(uint8_t* code, const void* bytes, size_t size) {
  memcpy(code, bytes, size);
  return code + size;
}

#ifdef __x86_64__

static inline uint8_t* emit_count(uint8_t* code, vmpulse_counter counter) {
  const uintptr_t cell = (uintptr_t)vmpulse_shared_cell(counter);
  if (cell == 0) return code;
  code = emit(code, "\x49\xbb", 2); /* mov r11, cell */
  code = emit(code, &cell, 8);
  return emit(code, "\xf0\x49\xff\x03", 4); /* lock inc qword [r11] */
}

#else /* arm64 */

static inline uint8_t* emit_count(uint8_t* code, vmpulse_counter counter) {
  const uintptr_t cell = (uintptr_t)vmpulse_shared_cell(counter);
  const uint32_t words[] = {
      0xd2800009 | (uint32_t)(cell & 0xffff) << 5,       /* mov   x9, cell */
      0xf2a00009 | (uint32_t)(cell >> 16 & 0xffff) << 5, /* movk */
      0xf2c00009 | (uint32_t)(cell >> 32 & 0xffff) << 5, /* movk */
      0xc85f7d2a,                                        /* again: ldxr x10, [x9] */
      0x9100054a,                                        /* add   x10, x10, 1 */
      0xc80b7d2a,                                        /* stxr  w11, x10, [x9] */
      0x35ffffab,                                        /* cbnz  w11, again */
  };
  return cell == 0 ? code : emit(code, words, sizeof words);
}

#endif

#endif /* VMPULSE_EXAMPLES_GUIDE_EMIT_COUNT_H_ */
