/* libvmpulse: counters that a VM keeps in shared memory, for the vmpulse exporter to serve.
 *
 *   vmpulse_init("myvm");
 *   const char* names[] = {"kind"};
 *   const char* values[] = {"static"};
 *   vmpulse_family* calls = vmpulse_counter_family("myvm_calls_total", "Calls made.", names, 1);
 *   vmpulse_counter static_calls = vmpulse_counter_get(calls, values);
 *   vmpulse_add(static_calls, 1);
 *
 * Failure: no call crashes, prints or raises a signal. A function that returns int returns 0 or an
 * errno value. A refused family is NULL, with errno set. A NULL family gives handles that count
 * into nothing, and so does a zero-initialised handle, so checking results is optional.
 *
 * Ownership: strings and arrays are copied. Families and handles last as long as the process, and
 * belong to the copy of the library that made them.
 *
 * Threads: any thread may call anything, with any handle. Updates through a handle never wait for a
 * lock. Declaring a family, and looking up a series that is new, may take a short one. */
#ifndef VMPULSE_VMPULSE_H_
#define VMPULSE_VMPULSE_H_

#include <float.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The process ---- */

/* Creates the segment file and so makes this process visible. The environment variable
 * VMPULSE_NAME overrides vm_name; with neither, the program's name is used.
 *
 * Families, handles and counts made earlier carry over, but an update that races with this call may
 * be lost: call it before other threads count. After an error, counting goes on in private memory
 * and the call may be repeated. After a success, further calls do nothing. */
int vmpulse_init(const char* vm_name);

/* Gives a forked child a segment of its own. Handles stay valid, gauges and infos keep their
 * values, and all else starts from zero. A child that does not call it counts into private memory.
 * As with vmpulse_init, an update that races with it may be lost. Does nothing in a process that
 * already has a segment. EINVAL if vmpulse_init was never called. */
int vmpulse_after_fork(void);

/* Records that the coming exit is deliberate. exit() and returning from main do this by themselves;
 * call it just before _exit() or exec(). It cannot be undone. */
void vmpulse_mark_clean_exit(void);

/* The path of the segment file, or NULL if there is none. */
const char* vmpulse_segment_path(void);

/* ---- Families ---- */

typedef struct vmpulse_family vmpulse_family;

typedef enum vmpulse_type {
  VMPULSE_COUNTER = 1,            /* name ends in _total */
  VMPULSE_FRACTIONAL_COUNTER = 2, /* name ends in _total */
  VMPULSE_GAUGE = 3,
  VMPULSE_MAXIMUM = 4, /* exported as a gauge */
  VMPULSE_HISTOGRAM = 5,
  VMPULSE_SUMMARY = 6, /* count and sum */
  VMPULSE_INFO = 7     /* name ends in _info */
} vmpulse_type;

/* Each returns the family of that name, and declares it if it is new. On refusal, errno is:
 *   EINVAL  a name, label name or bound is invalid or reserved
 *   EEXIST  the name is taken by a family of another shape, or collides with one's suffixes
 *   ENOSPC  the segment is full */
vmpulse_family* vmpulse_counter_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count);
vmpulse_family* vmpulse_fractional_counter_family(const char* name, const char* help,
                                                  const char* const* label_names,
                                                  size_t label_count);
vmpulse_family* vmpulse_gauge_family(const char* name, const char* help,
                                     const char* const* label_names, size_t label_count);
vmpulse_family* vmpulse_maximum_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count);
/* bounds: inclusive upper bounds, finite, not negative and increasing. +Inf is implied. */
vmpulse_family* vmpulse_histogram_family(const char* name, const char* help,
                                         const char* const* label_names, size_t label_count,
                                         const double* bounds, size_t bound_count);
vmpulse_family* vmpulse_summary_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count);
vmpulse_family* vmpulse_info_family(const char* name, const char* help,
                                    const char* const* label_names, size_t label_count);

/* A label is enumerated if it lists its values, and open-ended if value_count is 0. */
typedef struct vmpulse_label {
  const char* name;
  const char* const* values;
  size_t value_count;
} vmpulse_label;

typedef struct vmpulse_family_spec {
  vmpulse_type type;
  const char* name;
  const char* help;
  const vmpulse_label* labels;
  size_t label_count;
  const double* bounds; /* histograms only */
  size_t bound_count;
} vmpulse_family_spec;

/* The general form of the functions above, which make every label open-ended. If a family is
 * declared both with and without a label's values, the first declaration holds. */
vmpulse_family* vmpulse_declare(const vmpulse_family_spec* spec);

/* Past a family's limit, or once the segment is full, a new label set gets the overflow series: the
 * one whose open-ended labels read VMPULSE_OVERFLOW. Enumerated labels keep their values there. */
#define VMPULSE_OVERFLOW "__overflow__"
#define VMPULSE_DEFAULT_SERIES_LIMIT 10000

/* Changes the limit, at any time. Series that exist are never evicted. */
void vmpulse_family_set_limit(vmpulse_family* family, size_t series_limit);

/* ---- Series ---- */

/* Handles are opaque values: copy them freely and keep them for the hot path. */
typedef struct vmpulse_counter {
  uint32_t cell_;
} vmpulse_counter;
typedef struct vmpulse_fractional_counter {
  uint32_t cell_;
} vmpulse_fractional_counter;
typedef struct vmpulse_gauge {
  uint32_t cell_;
} vmpulse_gauge;
typedef struct vmpulse_maximum {
  uint32_t cell_;
} vmpulse_maximum;
typedef struct vmpulse_histogram {
  uint32_t cell_;
  uint32_t bound_count_;
  const double* bounds_;
} vmpulse_histogram;
typedef struct vmpulse_summary {
  uint32_t cell_;
} vmpulse_summary;
typedef struct vmpulse_info {
  uint32_t cell_;
} vmpulse_info;

/* Each returns the series with these values, one per label, and creates it if it is new. A value
 * may hold any bytes but zero; NULL means "". */
vmpulse_counter vmpulse_counter_get(vmpulse_family* family, const char* const* label_values);
vmpulse_fractional_counter vmpulse_fractional_counter_get(vmpulse_family* family,
                                                          const char* const* label_values);
vmpulse_gauge vmpulse_gauge_get(vmpulse_family* family, const char* const* label_values);
vmpulse_maximum vmpulse_maximum_get(vmpulse_family* family, const char* const* label_values);
vmpulse_histogram vmpulse_histogram_get(vmpulse_family* family, const char* const* label_values);
vmpulse_summary vmpulse_summary_get(vmpulse_family* family, const char* const* label_values);
vmpulse_info vmpulse_info_get(vmpulse_family* family, const char* const* label_values);

/* ---- Updates ---- */

/* A double that is negative, infinite or NaN is ignored, and counted as such. */
static inline void vmpulse_add(vmpulse_counter counter, uint64_t amount);
static inline void vmpulse_add_fractional(vmpulse_fractional_counter counter, double amount);
static inline void vmpulse_histogram_observe(vmpulse_histogram histogram, double value);
static inline void vmpulse_summary_observe(vmpulse_summary summary, double value);
/* Records `count` observations that add up to `sum`. */
static inline void vmpulse_summary_add(vmpulse_summary summary, uint64_t count, double sum);

/* A gauge is absent until it is first set or added to, and after it is cleared or set to NaN.
 * Many label sets share an overflow gauge, so there only vmpulse_gauge_add has an effect. Undo an
 * addition through the handle that made it, and the two meet in the same series. */
void vmpulse_gauge_set(vmpulse_gauge gauge, double value);
void vmpulse_gauge_add(vmpulse_gauge gauge, double amount);
void vmpulse_gauge_clear(vmpulse_gauge gauge);

/* Keeps the largest value seen. Absent until the first. */
void vmpulse_maximum_observe(vmpulse_maximum maximum, double value);

/* An info is exported, with the value 1, from when it is set until it is cleared. */
void vmpulse_info_set(vmpulse_info info);
void vmpulse_info_clear(vmpulse_info info);

/* ---- Not for direct use ----
 *
 * The inline updates are compiled into callers, so what follows is a frozen binary interface. */

#ifndef VMPULSE_TLS_MODEL_
#define VMPULSE_TLS_MODEL_ "initial-exec"
#endif

/* The shard that this thread alone writes: the address of its cells, which is a multiple of 64,
 * plus a number B below 64. It holds the cells for which 2 * cell + 1 fits in B bits. So one load
 * gives both the place and the limit, and 0 is a shard that holds nothing. */
extern __thread uintptr_t vmpulse_thread_shard_v1 __attribute__((tls_model(VMPULSE_TLS_MODEL_)));

__attribute__((cold)) void vmpulse_add_slow_v1(uint32_t cell, uint64_t amount);
__attribute__((cold)) void vmpulse_add_fractional_slow_v1(uint32_t cell, double amount);
__attribute__((cold)) void vmpulse_ignore_amount_v1(void);

static inline int vmpulse_accept_amount_(double amount) {
  if (__builtin_expect(amount >= 0 && amount <= DBL_MAX, 1)) return 1;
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
static inline void vmpulse_add_integer_(uint32_t cell, uint64_t amount) {
  const uintptr_t shard = vmpulse_thread_shard_v1;
  if (__builtin_expect(vmpulse_shard_holds_(shard, cell), 1)) {
    uint64_t* place = vmpulse_shard_cell_(shard, cell);
#ifdef __x86_64__
    /* The same in one instruction, which compilers will not choose for atomics. */
    __asm__ __volatile__("add{q} {%1, %0|%0, %1}" : "+m"(*place) : "er"(amount) : "cc");
#else
    __atomic_store_n(place, __atomic_load_n(place, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
#endif
  } else {
    vmpulse_add_slow_v1(cell, amount);
  }
}

static inline void vmpulse_add_real_(uint32_t cell, double amount) {
  const uintptr_t shard = vmpulse_thread_shard_v1;
  if (__builtin_expect(vmpulse_shard_holds_(shard, cell), 1)) {
    uint64_t* place = vmpulse_shard_cell_(shard, cell);
    uint64_t bits = __atomic_load_n(place, __ATOMIC_RELAXED);
    double total;
    __builtin_memcpy(&total, &bits, sizeof total);
    total += amount;
    __builtin_memcpy(&bits, &total, sizeof bits);
    __atomic_store_n(place, bits, __ATOMIC_RELAXED);
  } else {
    vmpulse_add_fractional_slow_v1(cell, amount);
  }
}

static inline void vmpulse_add(vmpulse_counter counter, uint64_t amount) {
  vmpulse_add_integer_(counter.cell_, amount);
}

static inline void vmpulse_add_fractional(vmpulse_fractional_counter counter, double amount) {
  if (vmpulse_accept_amount_(amount)) vmpulse_add_real_(counter.cell_, amount);
}

static inline void vmpulse_histogram_observe(vmpulse_histogram histogram, double value) {
  uint32_t bucket = 0;
  if (!vmpulse_accept_amount_(value)) return;
  while (bucket < histogram.bound_count_ && value > histogram.bounds_[bucket]) ++bucket;
  vmpulse_add_integer_(histogram.cell_ + 1 + bucket, 1);
  vmpulse_add_real_(histogram.cell_, value);
}

static inline void vmpulse_summary_add(vmpulse_summary summary, uint64_t count, double sum) {
  if (!vmpulse_accept_amount_(sum)) return;
  vmpulse_add_integer_(summary.cell_ + 1, count);
  vmpulse_add_real_(summary.cell_, sum);
}

static inline void vmpulse_summary_observe(vmpulse_summary summary, double value) {
  vmpulse_summary_add(summary, 1, value);
}

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* VMPULSE_VMPULSE_H_ */
