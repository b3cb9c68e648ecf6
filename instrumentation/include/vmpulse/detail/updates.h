/* Not for direct use: the inline updates of <vmpulse/vmpulse.h>. They are compiled into callers, so
 * all that they touch is a frozen binary interface. */
#ifndef VMPULSE_DETAIL_UPDATES_H_
#define VMPULSE_DETAIL_UPDATES_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

/* The initial-exec model needs all the thread-local variables of the defining object to fit in a
 * small reserve, or dlopen fails. The shared library has few, so they fit. An object that contains
 * a static copy may have too many. */
#ifdef VMPULSE_STATIC
#define VMPULSE_TLS_MODEL_
#else
#define VMPULSE_TLS_MODEL_ __attribute__((tls_model("initial-exec")))
#endif

/* A shard is an array of cells that only one thread writes. This word describes the calling
 * thread's shard: it is the address of the cells, which is a multiple of 64, plus a number B below
 * 64. The shard holds each cell for which 2 * cell + 1 fits in B bits. One load therefore gives
 * both the address and the limit, and the word 0 means a shard with no cells. */
extern __thread uintptr_t vmpulse_thread_shard_v1 VMPULSE_TLS_MODEL_;

__attribute__((cold)) void vmpulse_add_slow_v1(uint32_t cell, uint64_t amount);
__attribute__((cold)) void vmpulse_add_fractional_slow_v1(uint32_t cell, double amount);
__attribute__((cold)) void vmpulse_ignore_amount_v1(void);

static inline uint64_t vmpulse_bits_(double number) {
  uint64_t bits;
  __builtin_memcpy(&bits, &number, sizeof bits);
  return bits;
}

/* Returns whether the amount is finite and not negative, and counts it as ignored otherwise. It
 * tests the bits, because -ffast-math lets a NaN pass a comparison. */
static inline int vmpulse_accept_amount_(double amount) {
  const uint64_t bits = vmpulse_bits_(amount);
  if (__builtin_expect(bits < (uint64_t)0x7ff << 52, 1) || bits << 1 == 0) return 1;
  vmpulse_ignore_amount_v1();
  return 0;
}

static inline int vmpulse_shard_holds_(uintptr_t shard, uint32_t cell) {
  return ((uint64_t)cell * 2 + 1) >> (shard & 63) == 0;
}

static inline uint64_t* vmpulse_shard_cell_(uintptr_t shard, uint32_t cell) {
  return (uint64_t*)(shard & ~(uintptr_t)63) + cell; /* NOLINT(performance-no-int-to-ptr) */
}

/* Relaxed atomics compile to a plain load and store. They only keep the compiler from splitting the
 * store, or holding the count in a register where the exporter cannot see it. */
static inline void vmpulse_add_in_place_(uint64_t* place, uint64_t amount) {
#ifdef __x86_64__
  /* This is the same add in one instruction, which compilers do not choose for atomics. */
  __asm__ __volatile__("add{q} {%1, %0|%0, %1}" : "+m"(*place) : "er"(amount) : "cc");
#else
  __atomic_store_n(place, __atomic_load_n(place, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
#endif
}

static inline void vmpulse_add_integer_(uint32_t cell, uint64_t amount) {
  const uintptr_t shard = vmpulse_thread_shard_v1;
  if (__builtin_expect(vmpulse_shard_holds_(shard, cell), 1)) {
    vmpulse_add_in_place_(vmpulse_shard_cell_(shard, cell), amount);
  } else {
    vmpulse_add_slow_v1(cell, amount);
  }
}

static inline void vmpulse_add_real_(uint32_t cell, double amount) {
  const uintptr_t shard = vmpulse_thread_shard_v1;
  if (__builtin_expect(vmpulse_shard_holds_(shard, cell), 1)) {
    uint64_t* place = vmpulse_shard_cell_(shard, cell);
    const uint64_t bits = __atomic_load_n(place, __ATOMIC_RELAXED);
    double total;
    __builtin_memcpy(&total, &bits, sizeof total);
    __atomic_store_n(place, vmpulse_bits_(total + amount), __ATOMIC_RELAXED);
  } else {
    vmpulse_add_fractional_slow_v1(cell, amount);
  }
}

/* NOLINTBEGIN(misc-definitions-in-headers): the library compiles these once without `static`. */
VMPULSE_INLINE void vmpulse_add(vmpulse_counter counter, uint64_t amount) {
  vmpulse_add_integer_(counter.cell_, amount);
}

VMPULSE_INLINE void vmpulse_add_fractional(vmpulse_fractional_counter counter, double amount) {
  if (vmpulse_accept_amount_(amount)) vmpulse_add_real_(counter.cell_, amount);
}

/* For each binary exponent, `first` gives the first bucket that a value with that exponent can fall
 * in. The last bound is infinity. */
struct vmpulse_buckets_v1 {
  uint8_t first[2048];
  double bounds[129];
};

/* Few histograms have two bounds with the same exponent, so the search usually takes one step, with
 * no branch that the processor could mispredict. */
static inline uint32_t vmpulse_bucket_cell_(vmpulse_histogram histogram, double value) {
  const struct vmpulse_buckets_v1* buckets = histogram.buckets_;
  uint32_t bucket = buckets->first[vmpulse_bits_(value) << 1 >> 53];
  bucket += value > buckets->bounds[bucket] ? 1 : 0;
  while (__builtin_expect(value > buckets->bounds[bucket], 0)) ++bucket;
  return histogram.cell_ + 1 + bucket;
}

VMPULSE_INLINE void vmpulse_histogram_observe(vmpulse_histogram histogram, double value) {
  if (!vmpulse_accept_amount_(value) || !histogram.buckets_) return;
  vmpulse_add_integer_(vmpulse_bucket_cell_(histogram, value), 1);
  vmpulse_add_real_(histogram.cell_, value);
}

VMPULSE_INLINE void vmpulse_summary_add(vmpulse_summary summary, uint64_t count, double sum) {
  if (!vmpulse_accept_amount_(sum)) return;
  vmpulse_add_integer_(summary.cell_ + 1, count);
  vmpulse_add_real_(summary.cell_, sum);
}

VMPULSE_INLINE void vmpulse_summary_observe(vmpulse_summary summary, double value) {
  vmpulse_summary_add(summary, 1, value);
}
/* NOLINTEND(misc-definitions-in-headers) */

VMPULSE_END

#endif /* VMPULSE_DETAIL_UPDATES_H_ */
