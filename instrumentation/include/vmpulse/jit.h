/* Counting from generated code. A count is kept in an aligned 64-bit word, called a cell. A cell
 * never moves, not even in vmpulse_init or in a forked child, so its address can be built into
 * machine code.
 *
 * The rules of <vmpulse/vmpulse.h> apply. None of these functions waits for the library's lock. */
#ifndef VMPULSE_JIT_H_
#define VMPULSE_JIT_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

/* The simple way: this returns a cell that any thread may add to with an atomic instruction. A
 * plain add is enough if only one thread at a time updates the counter, whether through this cell
 * or otherwise. It returns NULL for a null handle, and you should then emit no code. */
VMPULSE_API uint64_t* vmpulse_shared_cell(vmpulse_counter counter) VMPULSE_STUB_ZERO;

/* The fast way, for code that many threads run, is to add to each thread's own cells. Keep them
 * where generated code finds its thread's state, and emit
 *
 *   if (INDEX < thread->own.count) {
 *     thread->own.cells[INDEX] += 1;            a plain add, stored with one instruction
 *   } else {
 *     vmpulse_add(COUNTER, 1);                  which gets the thread more cells if it can
 *     thread->own = vmpulse_thread_cells();
 *   }
 *
 * Cells stay valid for as long as their thread lives, and no other thread may write to them. */
typedef struct vmpulse_cells {
  uint64_t* cells;
  size_t count;
} vmpulse_cells;

VMPULSE_API vmpulse_cells vmpulse_thread_cells(void) VMPULSE_STUB_HANDLE(vmpulse_cells);

/* Returns the counter's index in every thread's cells. The byte offset, which is eight times the
 * index, fits in 31 bits. */
VMPULSE_API size_t vmpulse_cell_index(vmpulse_counter counter) VMPULSE_STUB_ZERO;

VMPULSE_END

#endif /* VMPULSE_JIT_H_ */
