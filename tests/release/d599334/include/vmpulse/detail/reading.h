/* Not for direct use: what <vmpulse/collectable.hpp> gets from libvmpulse_embed. It is compiled
 * into callers, so this is a frozen binary interface. Text is valid UTF-8. */
#ifndef VMPULSE_DETAIL_READING_H_
#define VMPULSE_DETAIL_READING_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

typedef struct vmpulse_read_label_v1 {
  const char* name;
  const char* value;
} vmpulse_read_label_v1;

typedef struct vmpulse_read_bucket_v1 {
  double bound; /* the last is infinite */
  uint64_t cumulative_count;
} vmpulse_read_bucket_v1;

typedef struct vmpulse_read_series_v1 {
  const vmpulse_read_label_v1* labels;
  size_t label_count;
  double value;   /* of a histogram or a summary, the sum */
  uint64_t count; /* of a histogram or a summary */
  const vmpulse_read_bucket_v1* buckets;
  size_t bucket_count;
} vmpulse_read_series_v1;

typedef struct vmpulse_read_family_v1 {
  const char* name;
  const char* help;  /* escaped for the text format, which prometheus-cpp does not do */
  vmpulse_type type; /* a counter, a gauge, a histogram or a summary */
  const vmpulse_read_series_v1* series;
  size_t series_count;
} vmpulse_read_family_v1;

typedef struct vmpulse_reading_v1 {
  const vmpulse_read_family_v1* families;
  size_t family_count;
} vmpulse_reading_v1;

/* Adds the segment to those that are served, and reads them all. NULL if it cannot. */
const vmpulse_reading_v1* vmpulse_read_v1(const void* segment);
void vmpulse_free_reading_v1(const vmpulse_reading_v1* reading);

VMPULSE_END

#endif /* VMPULSE_DETAIL_READING_H_ */
