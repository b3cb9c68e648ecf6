#include <vmpulse/jit.h>

#include "writer/writer.h"

uint64_t* vmpulse_shared_cell(vmpulse_counter counter) {
  if (counter.cell_ == 0) return nullptr;
  return vmpulse::segment::Writer::Instance().SharedCell(counter.cell_);
}

vmpulse_cells vmpulse_thread_cells() {
  const uintptr_t shard = vmpulse_thread_shard_v1;
  return {vmpulse_shard_cell_(shard, 0), (size_t{1} << (shard & 63)) / 2};
}

size_t vmpulse_cell_index(vmpulse_counter counter) { return counter.cell_; }
