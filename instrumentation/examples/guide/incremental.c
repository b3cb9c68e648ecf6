/* Recording an incremental collector that knows its bytes, but not its objects. */
#include <vmpulse/collector.h>

enum { BLOCK_BYTES = 1024, BLOCKS = 8, HEAP_LIMIT = 65536 };

static uint64_t heap_bytes = (uint64_t)BLOCKS * BLOCK_BYTES;
static int swept_blocks;

/* Sweeps one block, of which every other one is garbage. Returns whether that was the last. */
static int do_some_work(void) {
  if (swept_blocks % 2 == 0) heap_bytes -= BLOCK_BYTES;
  return ++swept_blocks == BLOCKS;
}

static void step(vmpulse_collector* major, vmpulse_counter freed, vmpulse_gauge used) {
  const uint64_t before = heap_bytes;
  vmpulse_collection pause = vmpulse_collection_begin(major);
  if (do_some_work()) {
    vmpulse_collection_survivors(&pause, VMPULSE_SPACE_UNSPECIFIED, VMPULSE_UNKNOWN,
                                 VMPULSE_UNKNOWN, heap_bytes);
    vmpulse_collection_end(&pause);
  } else {
    vmpulse_collection_end_step(&pause);
  }
  if (heap_bytes < before) vmpulse_add(freed, before - heap_bytes);
  vmpulse_gauge_set(used, (double)heap_bytes);
}

int main(void) {
  vmpulse_init("incremental");
  vmpulse_info_set(vmpulse_runtime_info("myvm", "1.0"));
  vmpulse_gauge_set(vmpulse_heap_max_bytes(), HEAP_LIMIT);
  const vmpulse_counter freed = vmpulse_gc_freed_bytes_total();
  const vmpulse_gauge used = vmpulse_heap_used_bytes();
  vmpulse_collector* major = vmpulse_collector_get(VMPULSE_COLLECTION_MAJOR);

  while (swept_blocks < BLOCKS) step(major, freed, used);
  return 0;
}
