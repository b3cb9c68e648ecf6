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
 * lock. Declaring a family, and looking up a series that is new, may take a short one.
 *
 * Linking: define VMPULSE_STATIC if you link libvmpulse.a, as its CMake target and .pc file do. In
 * a shared object that does, an update may have the loader lock and call malloc, to find the
 * thread's storage: see docs/linking.md.
 *
 * Switched off: with VMPULSE_DISABLE defined, as it is by itself off Linux, every function is an
 * empty inline one and nothing needs linking. The VMPULSE_STUB after each says what it returns. */
#ifndef VMPULSE_VMPULSE_H_
#define VMPULSE_VMPULSE_H_

#include <stddef.h>
#include <stdint.h>
#include <vmpulse/detail/switch.h>

VMPULSE_BEGIN

/* ---- The process ---- */

/* Creates the segment file and so makes this process visible. The environment variable
 * VMPULSE_NAME overrides vm_name; with neither, the program's name is used.
 *
 * Families, handles and counts made earlier carry over, but an update that races with this call may
 * be lost: call it before other threads count. After an error, counting goes on in private memory
 * and the call may be repeated. After a success, further calls do nothing. With VMPULSE_ENABLE=0 in
 * the environment it makes no file, and returns ECANCELED.
 *
 * In a child of a process that had used the library, counts start from zero as they do with
 * vmpulse_after_fork, whether or not the parent had called this. */
VMPULSE_API int vmpulse_init(const char* vm_name) VMPULSE_STUB_ERROR;

/* For a VM that ships with counting dormant: vmpulse_init if the environment has VMPULSE_ENABLE=1.
 * Otherwise it makes no file, and returns ECANCELED. */
VMPULSE_API int vmpulse_init_if_enabled(const char* vm_name) VMPULSE_STUB_ERROR;

/* Sets the segment's budget, in place of 16 MiB, for a VM whose tables need more. VMPULSE_MAX_BYTES
 * overrides it. It must come before every other call: EBUSY if it is too late. */
VMPULSE_API int vmpulse_set_max_bytes(size_t bytes) VMPULSE_STUB_ERROR;

/* Gives a forked child a segment of its own. Handles stay valid, gauges and infos keep their
 * values, and all else starts from zero. A child that does not call it counts into private memory.
 * As with vmpulse_init, an update that races with it may be lost. Does nothing in a process that
 * already has a segment. EINVAL if vmpulse_init was never called, ECANCELED if it is dormant. */
VMPULSE_API int vmpulse_after_fork(void) VMPULSE_STUB_ERROR;

/* Records that the coming exit is deliberate. exit() and returning from main do this by themselves;
 * call it just before _exit() or exec(). It cannot be undone. */
VMPULSE_API void vmpulse_mark_clean_exit(void) VMPULSE_STUB_VOID;

/* The path of the segment file, or NULL if there is none. */
VMPULSE_API const char* vmpulse_segment_path(void) VMPULSE_STUB_ZERO;

/* The segment as it lies in this process's memory, for a reader in the same process. It is whole
 * even where there is no file, and never moves. Its header's random number changes with
 * vmpulse_init and after a fork. NULL if there is no memory for one. */
VMPULSE_API const void* vmpulse_segment_memory(void) VMPULSE_STUB_ZERO;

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
VMPULSE_API vmpulse_family* vmpulse_counter_family(const char* name, const char* help,
                                                   const char* const* label_names,
                                                   size_t label_count) VMPULSE_STUB_ZERO;
VMPULSE_API vmpulse_family* vmpulse_fractional_counter_family(const char* name, const char* help,
                                                              const char* const* label_names,
                                                              size_t label_count) VMPULSE_STUB_ZERO;
VMPULSE_API vmpulse_family* vmpulse_gauge_family(const char* name, const char* help,
                                                 const char* const* label_names,
                                                 size_t label_count) VMPULSE_STUB_ZERO;
VMPULSE_API vmpulse_family* vmpulse_maximum_family(const char* name, const char* help,
                                                   const char* const* label_names,
                                                   size_t label_count) VMPULSE_STUB_ZERO;
/* bounds: inclusive upper bounds, finite, not negative and increasing. +Inf is implied. */
VMPULSE_API vmpulse_family* vmpulse_histogram_family(const char* name, const char* help,
                                                     const char* const* label_names,
                                                     size_t label_count, const double* bounds,
                                                     size_t bound_count) VMPULSE_STUB_ZERO;
VMPULSE_API vmpulse_family* vmpulse_summary_family(const char* name, const char* help,
                                                   const char* const* label_names,
                                                   size_t label_count) VMPULSE_STUB_ZERO;
VMPULSE_API vmpulse_family* vmpulse_info_family(const char* name, const char* help,
                                                const char* const* label_names,
                                                size_t label_count) VMPULSE_STUB_ZERO;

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
VMPULSE_API vmpulse_family* vmpulse_declare(const vmpulse_family_spec* spec) VMPULSE_STUB_ZERO;

/* Past a family's limit, or once the segment is full, a new label set gets the overflow series: the
 * one whose open-ended labels read VMPULSE_OVERFLOW. Enumerated labels keep their values there. */
#define VMPULSE_OVERFLOW "__overflow__"
#define VMPULSE_DEFAULT_SERIES_LIMIT 10000

/* Changes the limit, at any time. Series that exist are never evicted. */
VMPULSE_API void vmpulse_family_set_limit(vmpulse_family* family,
                                          size_t series_limit) VMPULSE_STUB_VOID;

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
  const struct vmpulse_buckets_v1* buckets_;
} vmpulse_histogram;
typedef struct vmpulse_summary {
  uint32_t cell_;
} vmpulse_summary;
typedef struct vmpulse_info {
  uint32_t cell_;
} vmpulse_info;

/* Each returns the series with these values, one per label, and creates it if it is new. A value
 * may hold any bytes but zero; NULL means "". */
VMPULSE_API vmpulse_counter vmpulse_counter_get(vmpulse_family* family,
                                                const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_counter);
VMPULSE_API vmpulse_fractional_counter
vmpulse_fractional_counter_get(vmpulse_family* family, const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_fractional_counter);
VMPULSE_API vmpulse_gauge vmpulse_gauge_get(vmpulse_family* family, const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_gauge);
VMPULSE_API vmpulse_maximum vmpulse_maximum_get(vmpulse_family* family,
                                                const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_maximum);
VMPULSE_API vmpulse_histogram vmpulse_histogram_get(vmpulse_family* family,
                                                    const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_histogram);
VMPULSE_API vmpulse_summary vmpulse_summary_get(vmpulse_family* family,
                                                const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_summary);
VMPULSE_API vmpulse_info vmpulse_info_get(vmpulse_family* family, const char* const* label_values)
    VMPULSE_STUB_HANDLE(vmpulse_info);

/* ---- Updates ---- */

/* A double that is negative, infinite or NaN is ignored, and counted as such. */
VMPULSE_INLINE void vmpulse_add(vmpulse_counter counter, uint64_t amount) VMPULSE_STUB_VOID;
VMPULSE_INLINE void vmpulse_add_fractional(vmpulse_fractional_counter counter,
                                           double amount) VMPULSE_STUB_VOID;
VMPULSE_INLINE void vmpulse_histogram_observe(vmpulse_histogram histogram,
                                              double value) VMPULSE_STUB_VOID;
VMPULSE_INLINE void vmpulse_summary_observe(vmpulse_summary summary,
                                            double value) VMPULSE_STUB_VOID;
/* Records `count` observations that add up to `sum`. */
VMPULSE_INLINE void vmpulse_summary_add(vmpulse_summary summary, uint64_t count,
                                        double sum) VMPULSE_STUB_VOID;

/* A gauge is absent until it is first set or added to, and after it is cleared or set to NaN.
 * Many label sets share an overflow gauge, so there only vmpulse_gauge_add has an effect. Undo an
 * addition through the handle that made it, and the two meet in the same series. */
VMPULSE_API void vmpulse_gauge_set(vmpulse_gauge gauge, double value) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_gauge_add(vmpulse_gauge gauge, double amount) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_gauge_clear(vmpulse_gauge gauge) VMPULSE_STUB_VOID;

/* Keeps the largest value seen. Absent until the first. */
VMPULSE_API void vmpulse_maximum_observe(vmpulse_maximum maximum, double value) VMPULSE_STUB_VOID;

/* An info is exported, with the value 1, from when it is set until it is cleared. */
VMPULSE_API void vmpulse_info_set(vmpulse_info info) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_info_clear(vmpulse_info info) VMPULSE_STUB_VOID;

/* ---- Reading back ---- */

/* The total of all threads so far, or 0 for a handle that counts into nothing. They wait for no
 * lock, but visit every thread's cells: keep them off the hot path. */
VMPULSE_API uint64_t vmpulse_counter_value(vmpulse_counter counter) VMPULSE_STUB_ZERO;
VMPULSE_API double vmpulse_fractional_counter_value(vmpulse_fractional_counter counter)
    VMPULSE_STUB_ZERO;

VMPULSE_END

#ifndef VMPULSE_DISABLE
#include <vmpulse/detail/updates.h>
#endif

#endif /* VMPULSE_VMPULSE_H_ */
