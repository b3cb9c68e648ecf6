/* Not for direct use: the inline updates of <vmpulse/tables.h>. They are compiled into callers, so
 * the cursors' fields are a frozen binary interface.
 *
 * A cursor's limit is 0 if the thread has no copy of the table. One comparison with the limit
 * therefore sends both that case and a bad index to the slow path. */
#ifndef VMPULSE_DETAIL_TABLE_UPDATES_H_
#define VMPULSE_DETAIL_TABLE_UPDATES_H_

#include <vmpulse/tables.h>

VMPULSE_BEGIN

__attribute__((cold)) void vmpulse_table_add_slow_v1(vmpulse_table* table, size_t index,
                                                     uint64_t amount);
vmpulse_opcode_cursor vmpulse_opcode_cursor_get_v1(vmpulse_opcodes* table);

/* The cursor is copied field by field, because GCC keeps a struct in memory rather than in
 * registers once a call has filled it in. */
static inline vmpulse_opcode_cursor vmpulse_opcode_cursor_get(vmpulse_opcodes* table) {
  const vmpulse_opcode_cursor got = vmpulse_opcode_cursor_get_v1(table);
  vmpulse_opcode_cursor cursor;
  cursor.row_ = got.row_;
  cursor.rows_ = got.rows_;
  cursor.row_bytes_ = got.row_bytes_;
  cursor.limit_ = got.limit_;
  cursor.count_ = got.count_;
  cursor.ignored_ = got.ignored_;
  return cursor;
}

/* The table's first row is for instructions with no predecessor. It is followed, at rows_, by a row
 * for each preceding opcode. In a table without pairs, row_bytes_ is 0, so every row is the first
 * one. */
static inline void vmpulse_set_previous_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  cursor->row_ = opcode < cursor->count_ ? cursor->rows_ + opcode * cursor->row_bytes_
                                         : cursor->rows_ - cursor->row_bytes_;
}

/* This makes no function call. Even a call that is never taken would cost the dispatch loop its
 * registers. */
static inline void vmpulse_count_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  uint64_t* row = (uint64_t*)cursor->row_; /* NOLINT(performance-no-int-to-ptr) */
  if (__builtin_expect(opcode < cursor->limit_, 1)) {
    vmpulse_add_in_place_(row + opcode, 1);
    cursor->row_ = cursor->rows_ + opcode * cursor->row_bytes_;
  } else if (row) {
    __atomic_fetch_add(opcode < cursor->count_ ? row + opcode : cursor->ignored_, 1,
                       __ATOMIC_RELAXED);
    vmpulse_set_previous_opcode(cursor, opcode);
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
