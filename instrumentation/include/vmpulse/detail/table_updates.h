/* Not for direct use: the inline updates of <vmpulse/tables.h>. They are compiled into callers, so
 * the cursors' fields are a frozen binary interface.
 *
 * A cursor's limit is 0 if the thread has no copy of the table. One comparison with the limit
 * therefore sends both that case and a bad index to the slow path. */
#ifndef VMPULSE_DETAIL_TABLE_UPDATES_H_
#define VMPULSE_DETAIL_TABLE_UPDATES_H_

#include <vmpulse/tables.h>

/* This is C, and the library compiles it once without `static`.
 * NOLINTBEGIN(bugprone-casting-through-void, misc-definitions-in-headers, modernize-use-nullptr) */
VMPULSE_BEGIN

__attribute__((cold)) void vmpulse_table_add_slow_v1(vmpulse_table* table, size_t index,
                                                     uint64_t amount);

/* Programs that were compiled with the headers of 0.1.0 have this cursor. */
struct vmpulse_opcode_cursor_v1 {
  uintptr_t row_, rows_;
  size_t row_bytes_, limit_, count_;
  uint64_t* ignored_;
};
struct vmpulse_opcode_cursor_v1 vmpulse_opcode_cursor_get_v1(vmpulse_opcodes* table);

/* Describes one copy of a table. It never changes, and lasts as long as the process.
 *
 * The copy's first row is for instructions with no predecessor. If it has rows for preceding
 * opcodes that jumped, those come next. Then there is a row for each other preceding opcode. The
 * addresses of those last rows follow this struct. In a table without pairs, they are all the first
 * row's. */
struct vmpulse_opcode_rows_v2 {
  const vmpulse_opcodes* table;
  uint64_t* first;
  size_t limit;
  size_t count;
  size_t jump_bytes; /* from an opcode's row for jumps to its other row */
  uint64_t* ignored;
};

/* The copy that this thread used last. At first it is that of the NULL table, which has no rows. */
extern __thread const struct vmpulse_opcode_rows_v2* vmpulse_thread_opcodes_v2 VMPULSE_TLS_MODEL_;
__attribute__((cold)) const struct vmpulse_opcode_rows_v2* vmpulse_opcode_rows_slow_v2(
    vmpulse_opcodes* table);
__attribute__((cold)) void vmpulse_refuse_unchecked_v2(void);

static inline uint64_t* vmpulse_row_after_(const struct vmpulse_opcode_rows_v2* rows,
                                           unsigned opcode) {
  return ((uint64_t* const*)(const void*)(rows + 1))[opcode];
}

VMPULSE_INLINE vmpulse_opcode_cursor vmpulse_opcode_cursor_get(vmpulse_opcodes* table) {
  vmpulse_opcode_cursor cursor;
  cursor.rows_ = vmpulse_thread_opcodes_v2;
  if (__builtin_expect(cursor.rows_->table != table, 0))
    cursor.rows_ = vmpulse_opcode_rows_slow_v2(table);
  cursor.row_ = cursor.rows_->first;
  cursor.limit_ = cursor.rows_->limit;
  return cursor;
}

VMPULSE_INLINE void vmpulse_set_previous_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  const struct vmpulse_opcode_rows_v2* rows = cursor->rows_;
  if (!rows) return;
  cursor->row_ = opcode != VMPULSE_NO_OPCODE && opcode < rows->count
                     ? vmpulse_row_after_(rows, opcode)
                     : rows->first;
}

VMPULSE_INLINE void vmpulse_unchecked_count(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  vmpulse_add_in_place_(cursor->row_ + opcode, 1);
  cursor->row_ = vmpulse_row_after_(cursor->rows_, opcode);
}

/* The first row and the rows for jumps have no row for a jump to go to. */
VMPULSE_INLINE void vmpulse_unchecked_jump(vmpulse_opcode_cursor* cursor) {
  if (__builtin_expect(cursor->row_ < vmpulse_row_after_(cursor->rows_, 0), 0)) return;
  cursor->row_ = (uint64_t*)(void*)((char*)cursor->row_ - cursor->rows_->jump_bytes);
}

/* This makes no function call. Even a call that is never taken would cost the dispatch loop its
 * registers. */
VMPULSE_INLINE void vmpulse_count_opcode(vmpulse_opcode_cursor* cursor, unsigned opcode) {
  if (__builtin_expect(opcode < cursor->limit_, 1)) {
    vmpulse_unchecked_count(cursor, opcode);
  } else if (cursor->row_) {
    __atomic_fetch_add(
        opcode < cursor->rows_->count ? cursor->row_ + opcode : cursor->rows_->ignored, 1,
        __ATOMIC_RELAXED);
    vmpulse_set_previous_opcode(cursor, opcode);
  }
}

VMPULSE_INLINE void vmpulse_count_jump(vmpulse_opcode_cursor* cursor) {
  if (cursor->row_) vmpulse_unchecked_jump(cursor);
}

VMPULSE_INLINE int vmpulse_unchecked_cursor_get(vmpulse_opcode_cursor* cursor,
                                                vmpulse_opcodes* table) {
  *cursor = vmpulse_opcode_cursor_get(table);
  if (__builtin_expect(cursor->limit_ != 0, 1)) return 1;
  if (table) vmpulse_refuse_unchecked_v2();
  return 0;
}

VMPULSE_INLINE uint64_t* vmpulse_unchecked_array(vmpulse_opcodes* table) {
  vmpulse_opcode_cursor cursor;
  return vmpulse_unchecked_cursor_get(&cursor, table) ? cursor.row_ : NULL;
}

VMPULSE_INLINE void vmpulse_table_add(const vmpulse_table_cursor* cursor, size_t index,
                                      uint64_t amount) {
  if (__builtin_expect(index < cursor->limit_, 1)) {
    vmpulse_add_in_place_(cursor->cells_ + index, amount);
  } else if (cursor->table_) {
    vmpulse_table_add_slow_v1(cursor->table_, index, amount);
  }
}

VMPULSE_INLINE void vmpulse_count_local(const vmpulse_local_cursor* cursor, vmpulse_local_op op,
                                        size_t depth, size_t slot) {
  const size_t depth_cap = cursor->depth_cap_;
  const size_t slot_cap = cursor->slot_cap_;
  const size_t row = (unsigned)op * (depth_cap + 1) + (depth < depth_cap ? depth : depth_cap);
  vmpulse_table_add(&cursor->cells_, row * (slot_cap + 1) + (slot < slot_cap ? slot : slot_cap), 1);
}

VMPULSE_END
/* NOLINTEND(bugprone-casting-through-void, misc-definitions-in-headers, modernize-use-nullptr) */

#endif /* VMPULSE_DETAIL_TABLE_UPDATES_H_ */
