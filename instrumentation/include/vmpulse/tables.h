/* Dense tables of counters, for what an interpreter counts on every instruction.
 *
 *   vmpulse_opcodes* opcodes = vmpulse_opcode_jump_table(mnemonics, OPCODE_COUNT);     once
 *   vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(opcodes);    on entering the loop
 *   vmpulse_count_opcode(&cursor, *pc);                                   for each instruction
 *   vmpulse_count_jump(&cursor);                                          when it takes a branch
 *
 * A cell of a table is exported as a series once something has been counted in it. Declaring an
 * identical table again returns the existing one. Several tables may supply one family, and their
 * series with the same labels are then added up.
 *
 * A cursor points into the calling thread's own copy of a table. Unlike every other handle, it MUST
 * BE USED ONLY BY THE THREAD THAT GOT IT. Keep it in a local variable. A coroutine that may have
 * moved to another thread must get a new one. Getting a thread's first cursor for a table may
 * briefly take a lock, and getting later ones takes a few instructions. Counting never waits.
 *
 * Otherwise the rules of <vmpulse/vmpulse.h> apply. If a table is refused, the result is NULL and
 * errno is set. Counts through the cursors of a NULL table, and through zero-initialised cursors,
 * are discarded. An opcode or index that is outside its table is ignored, and counted in
 * vmpulse_library_ignored_amounts_total. */
#ifndef VMPULSE_TABLES_H_
#define VMPULSE_TABLES_H_

#include <vmpulse/catalog.h>

VMPULSE_BEGIN

/* ---- Opcodes ---- */

#define VMPULSE_MAX_OPCODES 1024

typedef struct vmpulse_opcodes vmpulse_opcodes;

/* Declares a table that supplies vmpulse_opcode_executions_total. Opcodes run from 0 to count - 1.
 * An opcode whose mnemonic is NULL is named by its number. The table takes 8 * count bytes, and as
 * many again for each thread that counts in it. */
VMPULSE_API vmpulse_opcodes* vmpulse_opcode_table(const char* const* mnemonics,
                                                  size_t count) VMPULSE_STUB_ZERO;

/* Declares a table that also supplies vmpulse_opcode_pairs_total, still with one add per
 * instruction. It takes 8 * count * (count + 1) bytes, and as many again for each thread. If the
 * segment has no room for even one copy, this returns what vmpulse_opcode_table would. */
VMPULSE_API vmpulse_opcodes* vmpulse_opcode_pair_table(const char* const* mnemonics,
                                                       size_t count) VMPULSE_STUB_ZERO;

/* Declares a table of pairs for a VM that calls vmpulse_count_jump wherever it jumps or skips. It
 * also supplies vmpulse_opcode_adjacent_pairs_total, which has the pairs that a superinstruction
 * could replace. It takes 8 * count * (2 * count + 1) bytes, and as many again for each thread. If
 * that is too large, as it always is for VMPULSE_MAX_OPCODES, this returns what
 * vmpulse_opcode_pair_table would. */
VMPULSE_API vmpulse_opcodes* vmpulse_opcode_jump_table(const char* const* mnemonics,
                                                       size_t count) VMPULSE_STUB_ZERO;

typedef struct vmpulse_opcode_cursor {
  uint64_t* row_;
  size_t limit_;
  const struct vmpulse_opcode_rows_v2* rows_;
} vmpulse_opcode_cursor;

/* Returns a cursor for the calling thread. The first instruction that is counted through a new
 * cursor has no predecessor, so it completes no pair. */
VMPULSE_INLINE vmpulse_opcode_cursor vmpulse_opcode_cursor_get(vmpulse_opcodes* table)
    VMPULSE_STUB_HANDLE(vmpulse_opcode_cursor);

VMPULSE_INLINE void vmpulse_count_opcode(vmpulse_opcode_cursor* cursor,
                                         unsigned opcode) VMPULSE_STUB_VOID;

/* A pair is two consecutive instructions of one frame. An interpreter that changes frames without
 * leaving its loop must say which opcode precedes the next instruction: VMPULSE_NO_OPCODE after a
 * call, and the call's opcode after a return. */
#define VMPULSE_NO_OPCODE 0xffffffffU
VMPULSE_INLINE void vmpulse_set_previous_opcode(vmpulse_opcode_cursor* cursor,
                                                unsigned opcode) VMPULSE_STUB_VOID;

/* Says that the instruction which was counted last has jumped, so that the next one does not follow
 * it in the code. In a table that is not from vmpulse_opcode_jump_table, it changes nothing. */
VMPULSE_INLINE void vmpulse_count_jump(vmpulse_opcode_cursor* cursor) VMPULSE_STUB_VOID;

/* ---- Opcodes, unchecked ---- */

/* These cost what an array of your own would, because like an array they check nothing: AN OPCODE
 * OUTSIDE THE TABLE CORRUPTS MEMORY. They also need a copy of the table for the calling thread. If
 * the segment has no room for one, getting the array or the cursor fails, and that is counted in
 * vmpulse_library_refusals_total. You should then run without counting. */

/* Returns the calling thread's counters, with one for each opcode, or NULL. Add to them in any way.
 * They count no pairs. */
VMPULSE_INLINE uint64_t* vmpulse_unchecked_array(vmpulse_opcodes* table) VMPULSE_STUB_ZERO;

/* Stores a new cursor for the calling thread. Returns 1 if the two functions below may use it, and
 * otherwise 0. */
VMPULSE_INLINE int vmpulse_unchecked_cursor_get(vmpulse_opcode_cursor* cursor,
                                                vmpulse_opcodes* table) VMPULSE_STUB_ZERO;

/* These are like vmpulse_count_opcode and vmpulse_count_jump. */
VMPULSE_INLINE void vmpulse_unchecked_count(vmpulse_opcode_cursor* cursor,
                                            unsigned opcode) VMPULSE_STUB_VOID;
VMPULSE_INLINE void vmpulse_unchecked_jump(vmpulse_opcode_cursor* cursor) VMPULSE_STUB_VOID;

/* ---- Any counter family ---- */

#define VMPULSE_MAX_TABLE_CELLS 2097152

typedef struct vmpulse_table vmpulse_table;

/* Declares a table with a cell for each combination of the labels' values, so every label needs a
 * value_count. The last label varies fastest, as in a C array. A value that is NULL is named by its
 * position. */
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

/* Declares a table that supplies vmpulse_local_variable_accesses_total. The depth counts scopes
 * outward from the innermost, which is 0. With a cap of 15, for example, all values from 15 up are
 * counted together as "15+". A cap is at most 255. The table takes 24 * (depth_cap + 1) * (slot_cap
 * + 1) bytes, and as many again for each thread. */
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
