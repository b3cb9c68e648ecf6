// The C API's updates that are not inline. None of them waits for a lock.
#include "writer/api/updates.h"

#include <vmpulse/vmpulse.h>

#include <bit>
#include <cmath>

#include "writer/writer.h"

namespace {

using vmpulse::segment::DecodeLevel;
using vmpulse::segment::EncodeLevel;
using vmpulse::segment::kAbsent;
using vmpulse::segment::kOverflowGaugeBit;
using vmpulse::segment::Writer;

template <typename Change>
void ChangeShared(uint32_t cell, Change change) {
  uint64_t* place = Writer::Instance().SharedCell(cell);
  if (place == nullptr) return;
  uint64_t old_bits = __atomic_load_n(place, __ATOMIC_RELAXED);
  for (;;) {
    const uint64_t new_bits = change(old_bits);
    if (new_bits == old_bits || __atomic_compare_exchange_n(place, &old_bits, new_bits, true,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      return;
    }
  }
}

// The inline code calls the slow paths only if the thread's shard lacks the cell, but a program in
// another language may call them at any time.
bool HasOrGetsShard(uint32_t cell) {
  return vmpulse_shard_holds_(vmpulse_thread_shard_v1, cell) != 0 ||
         Writer::Instance().ExtendShard(cell);
}

void StoreShared(uint32_t cell, uint64_t bits) {
  if (uint64_t* place = Writer::Instance().SharedCell(cell)) {
    __atomic_store_n(place, bits, __ATOMIC_RELAXED);
  }
}

}  // namespace

void vmpulse::segment::AddSharedInteger(uint32_t cell, uint64_t amount) {
  if (uint64_t* place = Writer::Instance().SharedCell(cell)) {
    __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
  }
}

void vmpulse::segment::AddSharedReal(uint32_t cell, double amount) {
  ChangeShared(cell, [amount](uint64_t bits) {
    return std::bit_cast<uint64_t>(std::bit_cast<double>(bits) + amount);
  });
}

void vmpulse_add_slow_v1(uint32_t cell, uint64_t amount) {
  if (HasOrGetsShard(cell)) {
    vmpulse_add_integer_(cell, amount);
  } else {
    vmpulse::segment::AddSharedInteger(cell, amount);
  }
}

void vmpulse_add_fractional_slow_v1(uint32_t cell, double amount) {
  if (HasOrGetsShard(cell)) {
    vmpulse_add_real_(cell, amount);
  } else {
    vmpulse::segment::AddSharedReal(cell, amount);
  }
}

void vmpulse_ignore_amount_v1() { Writer::Instance().CountIgnoredAmount(); }

void vmpulse_gauge_set(vmpulse_gauge gauge, double value) {
  if ((gauge.cell_ & kOverflowGaugeBit) == 0) StoreShared(gauge.cell_, EncodeLevel(value));
}

void vmpulse_gauge_add(vmpulse_gauge gauge, double amount) {
  if (!std::isfinite(amount)) {
    vmpulse_ignore_amount_v1();
    return;
  }
  ChangeShared(gauge.cell_ & ~kOverflowGaugeBit,
               [amount](uint64_t bits) { return EncodeLevel(DecodeLevel(bits) + amount); });
}

void vmpulse_gauge_clear(vmpulse_gauge gauge) { vmpulse_gauge_set(gauge, NAN); }

void vmpulse_maximum_observe(vmpulse_maximum maximum, double value) {
  if (std::isnan(value)) {
    vmpulse_ignore_amount_v1();
    return;
  }
  ChangeShared(maximum.cell_, [value](uint64_t bits) {
    return bits == kAbsent || value > DecodeLevel(bits) ? EncodeLevel(value) : bits;
  });
}

void vmpulse_info_set(vmpulse_info info) { StoreShared(info.cell_, EncodeLevel(1)); }

void vmpulse_info_clear(vmpulse_info info) { StoreShared(info.cell_, kAbsent); }
