/* Not for direct use: the inline updates of <vmpulse/tables.h>. They are compiled into callers, so
 * the cursors' fields are a frozen binary interface.
 *
 * A cursor's limit is 0 where the thread has no copy of its own. So one comparison sends both that
 * case and a bad index to the slow path, which takes no cursor's address: that would keep the
 * cursor out of registers. */
#ifndef VMPULSE_DETAIL_TABLE_UPDATES_H_
#define VMPULSE_DETAIL_TABLE_UPDATES_H_

#include <vmpulse/tables.h>

VMPULSE_BEGIN

__attribute__((cold)) void vmpulse_table_add_slow_v1(vmpulse_table* table, size_t index,
                                                     uint64_t amount);
/* Returns the next row. */
__attribute__((cold)) uint64_t* vmpulse_count_opcode_slow_v1(vmpulse_opcodes* table, uint64_t* row,
                                                             unsigned opcode);

/* The table has a row for "no instruction" and then, at rows_, one for each opcode. Without pairs
 * the stride is 0, so that all rows are the first. */
static inline void vmpulse_count_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  if (__builtin_expect(opcode < cursor->limit_, 1)) {
    vmpulse_add_in_place_(cursor->row_ + opcode, 1);
    cursor->row_ = cursor->rows_ + (size_t)opcode * cursor->stride_;
  } else if (cursor->table_) {
    cursor->row_ = vmpulse_count_opcode_slow_v1(cursor->table_, cursor->row_, opcode);
  }
}

static inline void vmpulse_set_previous_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  if (opcode < cursor->stride_) {
    cursor->row_ = cursor->rows_ + (size_t)opcode * cursor->stride_;
  } else if (cursor->stride_ != 0) {
    cursor->row_ = cursor->rows_ - cursor->stride_;
  }
}

static inline void vmpulse_table_add(const vmpulse_table_cursor* cursor, size_t index,
                                     uint64_t amount) {
  if (__builtin_expect(index < cursor->limit_, 1)) {
    vmpulse_add_in_place_(cursor->cells_ + index, amount);
  } else if (cursor->table_) {
    vmpulse_table_add_slow_v1(cursor->table_, index, amount);
  }
}

static inline void vmpulse_count_local(const vmpulse_local_cursor* cursor, vmpulse_local_op op,
                                       size_t depth, size_t slot) {
  const size_t depth_cap = cursor->depth_cap_;
  const size_t slot_cap = cursor->slot_cap_;
  const size_t row = (unsigned)op * (depth_cap + 1) + (depth < depth_cap ? depth : depth_cap);
  vmpulse_table_add(&cursor->cells_, row * (slot_cap + 1) + (slot < slot_cap ? slot : slot_cap), 1);
}

VMPULSE_END

#endif /* VMPULSE_DETAIL_TABLE_UPDATES_H_ */
