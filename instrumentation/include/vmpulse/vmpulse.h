/* libvmpulse: counters that a VM keeps in shared memory, for the vmpulse exporter to serve.
 *
 *   vmpulse_init("myvm");
 *   const char* names[] = {"kind"};
 *   const char* values[] = {"static"};
 *   vmpulse_family* calls = vmpulse_counter_family("myvm_calls_total", "Calls made.", names, 1);
 *   vmpulse_counter static_calls = vmpulse_counter_get(calls, values);
 *   vmpulse_add(static_calls, 1);
 *
 * Terms: the segment is the shared-memory file that holds this process's metrics. A family is a
 * metric's name, type and label names. A series is a family with one value for each label. A handle
 * is a small value through which a series is updated.
 *
 * Errors: no call crashes, prints or raises a signal. A function that returns int returns 0 or an
 * errno value. If a family is refused, the result is NULL and errno is set. A NULL family gives
 * null handles, and a zero-initialised handle is null too. Updates through a null handle are
 * discarded, so checking results is optional.
 *
 * Ownership: the library copies all strings and arrays. Families and handles last as long as the
 * process, and work only with the copy of the library that made them.
 *
 * Threads: any thread may call any function, with any handle. Updates through a handle never wait
 * for a lock. Declaring a family, or looking up a series for the first time, may briefly take one.
 *
 * Linking: define VMPULSE_STATIC if you link libvmpulse.a, as its CMake target and .pc file do. If
 * a shared object links libvmpulse.a, an update may make the dynamic loader take a lock and call
 * malloc, to find the thread's thread-local storage. See docs/vm-authors/linking.md.
 *
 * Other languages: the library also exports every inline function, under its own name. Names that
 * end in a version, such as _v1, or in an underscore are only for the inline code.
 *
 * Compiling it out: if VMPULSE_DISABLE is defined, every function is an empty inline one and
 * nothing needs to be linked. It is defined automatically on systems other than Linux. The
 * VMPULSE_STUB macro after each declaration says what the empty function returns. */
#ifndef VMPULSE_VMPULSE_H_
#define VMPULSE_VMPULSE_H_

#include <stddef.h>
#include <stdint.h>
#include <vmpulse/detail/switch.h>

VMPULSE_BEGIN

/* ---- The process ---- */

/* Creates the segment file, which makes this process visible to the exporter. The environment
 * variable VMPULSE_NAME overrides vm_name. If neither is given, the program's name is used.
 *
 * Families, handles and counts from before this call are kept. An update that races with this call
 * may be lost, so call it before other threads count. After an error, counting continues in private
 * memory and the call may be repeated. After a success, further calls do nothing. If the
 * environment has VMPULSE_ENABLE=0, it creates no file and returns ECANCELED.
 *
 * In a forked child of a process that had used the library, counts start from zero, as they do with
 * vmpulse_after_fork. That holds whether or not the parent had called this function. */
VMPULSE_API int vmpulse_init(const char* vm_name) VMPULSE_STUB_ERROR;

/* For a VM that should count only on request. If the environment has VMPULSE_ENABLE=1, this is
 * vmpulse_init. Otherwise it creates no file and returns ECANCELED, and the VM is called
 * dormant. */
VMPULSE_API int vmpulse_init_if_enabled(const char* vm_name) VMPULSE_STUB_ERROR;

/* Sets the segment's budget, which is the most bytes that it may take. The default is 16 MiB, and a
 * VM with large tables may need more. VMPULSE_MAX_BYTES overrides it. Call this before any other
 * function of the library. It returns EBUSY if it comes too late. */
VMPULSE_API int vmpulse_set_max_bytes(size_t bytes) VMPULSE_STUB_ERROR;

/* Gives a forked child a segment of its own. Handles stay valid, gauges and infos keep their
 * values, and all other series start from zero. A child that does not call this counts in private
 * memory. As with vmpulse_init, an update that races with it may be lost. It does nothing in a
 * process that already has a segment. It returns EINVAL if vmpulse_init was never called, and
 * ECANCELED if the VM is dormant. */
VMPULSE_API int vmpulse_after_fork(void) VMPULSE_STUB_ERROR;

/* Records that the process is about to exit on purpose. Calling exit() or returning from main
 * records that automatically, so call this only just before _exit() or exec(). A Go program must
 * always call it, because Go's runtime never calls exit(). It cannot be undone. */
VMPULSE_API void vmpulse_mark_clean_exit(void) VMPULSE_STUB_VOID;

/* Returns the path of the segment file, or NULL if there is none. */
VMPULSE_API const char* vmpulse_segment_path(void) VMPULSE_STUB_ZERO;

/* Returns the address of the segment in this process's memory, for a reader in the same process.
 * The memory is a complete segment even if there is no file, and it never moves. The random
 * instance number in its header changes with vmpulse_init and after a fork. Returns NULL if the
 * memory could not be allocated. */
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
 *   EEXIST  the name is taken by a family with another type, labels or bounds, or by one of
 *           another family's sample names, such as NAME_count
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
/* The bounds are the buckets' inclusive upper bounds. They must be finite, increasing and not
 * negative. A last bucket for +Inf is always added. */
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

/* A label is enumerated if it lists all its values. It is open-ended, and takes any value, if
 * value_count is 0. */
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
 * declared once with a label's values and once without them, the first declaration applies. */
VMPULSE_API vmpulse_family* vmpulse_declare(const vmpulse_family_spec* spec) VMPULSE_STUB_ZERO;

/* Once a family has reached its series limit, or the segment is full, looking up new label values
 * returns the overflow series. In that series each open-ended label has the value VMPULSE_OVERFLOW,
 * and enumerated labels keep their values. */
#define VMPULSE_OVERFLOW "__overflow__"
#define VMPULSE_DEFAULT_SERIES_LIMIT 10000

/* Changes the family's series limit, at any time. Series that already exist are never removed. */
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

/* Each returns the series with these label values, one for each label, and creates it if it is new.
 * A value may hold any bytes except zero. NULL means "". */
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

/* An amount of type double that is negative, infinite or NaN is ignored, and counted in
 * vmpulse_library_ignored_amounts_total. */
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

/* A gauge is absent from scrapes until it is first set or added to, and again after it is cleared
 * or set to NaN. An overflow series stands for many label values at once, so on an overflow gauge
 * only vmpulse_gauge_add has an effect. To undo an addition, use the handle that made it, so that
 * both reach the same series. */
VMPULSE_API void vmpulse_gauge_set(vmpulse_gauge gauge, double value) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_gauge_add(vmpulse_gauge gauge, double amount) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_gauge_clear(vmpulse_gauge gauge) VMPULSE_STUB_VOID;

/* Keeps the largest value observed. The series is absent until the first observation. */
VMPULSE_API void vmpulse_maximum_observe(vmpulse_maximum maximum, double value) VMPULSE_STUB_VOID;

/* An info is exported, with the value 1, from when it is set until it is cleared. */
VMPULSE_API void vmpulse_info_set(vmpulse_info info) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_info_clear(vmpulse_info info) VMPULSE_STUB_VOID;

/* ---- Reading back ---- */

/* These return the total over all threads so far, or 0 for a null handle. They take no lock, but
 * they read every thread's share of the count, so keep them off the hot path. */
VMPULSE_API uint64_t vmpulse_counter_value(vmpulse_counter counter) VMPULSE_STUB_ZERO;
VMPULSE_API double vmpulse_fractional_counter_value(vmpulse_fractional_counter counter)
    VMPULSE_STUB_ZERO;

VMPULSE_END

#ifndef VMPULSE_DISABLE
#include <vmpulse/detail/updates.h>
#endif

#endif /* VMPULSE_VMPULSE_H_ */
