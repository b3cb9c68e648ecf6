/* Dense tables of counters, for what an interpreter counts on every instruction.
 *
 *   vmpulse_opcodes* opcodes = vmpulse_opcode_pair_table(mnemonics, OPCODE_COUNT);     once
 *   vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(opcodes);    on entering the loop
 *   vmpulse_count_opcode(&cursor, *pc);                                   for each instruction
 *
 * A cell becomes a series when it is first counted in. Declaring the same table again returns it.
 * Different tables may feed one family, and series with the same labels then add up.
 *
 * A cursor points into the calling thread's own copy of a table, so it is the one kind of handle
 * that BELONGS TO ONE THREAD. Keep it in a local variable. A coroutine that may have moved to
 * another thread must get a new one. A thread's first cursor for a table may take a short lock;
 * later ones cost a function call, and counting never waits.
 *
 * Otherwise the rules of <vmpulse/vmpulse.h> apply: a refused table is NULL, with errno set, and
 * its cursors count into nothing, as do zero-initialised ones. An opcode or index that is outside
 * its table is ignored, and counted as such. */
#ifndef VMPULSE_TABLES_H_
#define VMPULSE_TABLES_H_

#include <vmpulse/catalog.h>

VMPULSE_BEGIN

/* ---- Opcodes ---- */

#define VMPULSE_MAX_OPCODES 1024

typedef struct vmpulse_opcodes vmpulse_opcodes;

/* Supplies vmpulse_opcode_executions_total. Opcodes run from 0 to count - 1. One whose mnemonic is
 * NULL is named by its number. It takes 8 * count bytes, once and again for each thread. */
VMPULSE_API vmpulse_opcodes* vmpulse_opcode_table(const char* const* mnemonics,
                                                  size_t count) VMPULSE_STUB_ZERO;

/* Supplies vmpulse_opcode_pairs_total too, from the same one add per instruction. It takes
 * 8 * count * (count + 1) bytes, once and again for each thread. If the segment has no room for it
 * at all, the result is that of vmpulse_opcode_table. */
VMPULSE_API vmpulse_opcodes* vmpulse_opcode_pair_table(const char* const* mnemonics,
                                                       size_t count) VMPULSE_STUB_ZERO;

typedef struct vmpulse_opcode_cursor {
  uintptr_t row_;
  uintptr_t rows_;
  size_t row_bytes_;
  size_t limit_;
  size_t count_;
  uint64_t* ignored_;
} vmpulse_opcode_cursor;

/* The first instruction counted through a new cursor is in no pair. */
VMPULSE_INLINE vmpulse_opcode_cursor vmpulse_opcode_cursor_get(vmpulse_opcodes* table)
    VMPULSE_STUB_HANDLE(vmpulse_opcode_cursor);

VMPULSE_INLINE void vmpulse_count_opcode(vmpulse_opcode_cursor* cursor,
                                         unsigned opcode) VMPULSE_STUB_VOID;

/* Pairs lie within one frame. An interpreter that changes frames without leaving its loop says what
 * the next instruction follows: VMPULSE_NO_OPCODE after a call, the call's opcode after a return.
 */
#define VMPULSE_NO_OPCODE 0xffffffffU
VMPULSE_INLINE void vmpulse_set_previous_opcode(vmpulse_opcode_cursor* cursor,
                                                unsigned opcode) VMPULSE_STUB_VOID;

/* ---- Any counter family ---- */

#define VMPULSE_MAX_TABLE_CELLS 2097152

typedef struct vmpulse_table vmpulse_table;

/* A table with a cell for each combination of the labels' values, which all must list. The last
 * label varies fastest, as in a C array. A value that is NULL is named by its position. */
VMPULSE_API vmpulse_table* vmpulse_counter_table(const char* name, const char* help,
                                                 const vmpulse_label* labels,
                                                 size_t label_count) VMPULSE_STUB_ZERO;

typedef struct vmpulse_table_cursor {
  uint64_t* cells_;
  size_t limit_;
  vmpulse_table* table_;
} vmpulse_table_cursor;

VMPULSE_API vmpulse_table_cursor vmpulse_table_cursor_get(vmpulse_table* table)
    VMPULSE_STUB_HANDLE(vmpulse_table_cursor);

VMPULSE_INLINE void vmpulse_table_add(const vmpulse_table_cursor* cursor, size_t index,
                                      uint64_t amount) VMPULSE_STUB_VOID;

/* ---- Local variables ---- */

typedef struct vmpulse_locals vmpulse_locals;

/* Supplies vmpulse_local_variable_accesses_total. A depth counts scopes outward from the innermost,
 * which is 0. With a cap of 15, 15 and all above it are counted as "15+". A cap is at most 255. It
 * takes 24 * (depth_cap + 1) * (slot_cap + 1) bytes, once and again for each thread. */
VMPULSE_API vmpulse_locals* vmpulse_local_table(unsigned depth_cap,
                                                unsigned slot_cap) VMPULSE_STUB_ZERO;

typedef struct vmpulse_local_cursor {
  vmpulse_table_cursor cells_;
  uint32_t depth_cap_;
  uint32_t slot_cap_;
} vmpulse_local_cursor;

VMPULSE_API vmpulse_local_cursor vmpulse_local_cursor_get(vmpulse_locals* table)
    VMPULSE_STUB_HANDLE(vmpulse_local_cursor);

VMPULSE_INLINE void vmpulse_count_local(const vmpulse_local_cursor* cursor, vmpulse_local_op op,
                                        size_t depth, size_t slot) VMPULSE_STUB_VOID;

VMPULSE_END

#ifndef VMPULSE_DISABLE
#include <vmpulse/detail/table_updates.h>
#endif

#endif /* VMPULSE_TABLES_H_ */
