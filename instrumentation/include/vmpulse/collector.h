/* Records the pauses of a stop-the-world or an incremental collector in the standard families.
 *
 *   vmpulse_collector* minor = vmpulse_collector_get(VMPULSE_COLLECTION_MINOR);         once
 *
 *   vmpulse_collection collection = vmpulse_collection_begin(minor);
 *   vmpulse_collection_roots(&collection, worker, references);
 *   vmpulse_collection_marked(&collection, worker, VMPULSE_SPACE_NURSERY, objects);
 *   vmpulse_collection_moved(&collection, worker, VMPULSE_SPACE_NURSERY, objects, bytes);
 *   vmpulse_collection_survivors(&collection, VMPULSE_SPACE_NURSERY, before, objects, bytes);
 *   vmpulse_collection_end(&collection);
 *
 * An incremental collector begins each step in the same way. It ends the step that completes a
 * collection with vmpulse_collection_end, and every other with vmpulse_collection_end_step.
 *
 * Leave out the calls for what your collector does not know, and those series will be absent. From
 * begin to end, no function waits for a lock or calls malloc, so other threads may be suspended at
 * any point. The rules of <vmpulse/vmpulse.h> on errors apply. */
#ifndef VMPULSE_COLLECTOR_H_
#define VMPULSE_COLLECTOR_H_

#include <vmpulse/catalog.h>

VMPULSE_BEGIN

/* Pass this for any number of objects, bytes or references that your collector does not know. */
#define VMPULSE_UNKNOWN (~(uint64_t)0)

typedef struct vmpulse_collector vmpulse_collector;

/* Returns the recorder for collections of one kind. This may take a lock, so call it before you
 * stop the world. */
VMPULSE_API vmpulse_collector* vmpulse_collector_get(vmpulse_collection_kind kind)
    VMPULSE_STUB_ZERO;

typedef struct vmpulse_collection {
  vmpulse_collector* collector_;
  int64_t began_ns_;
  uint64_t spaces_;
  struct {
    uint64_t bytes_before_, objects_, bytes_;
  } survivors_[8];
} vmpulse_collection;

/* Starts timing the pause. The time since the last pause of any kind ended is added to the
 * mutator's time. For the first pause, that is the time since the library was first used. */
VMPULSE_API vmpulse_collection vmpulse_collection_begin(vmpulse_collector* collector)
    VMPULSE_STUB_HANDLE(vmpulse_collection);

/* Call this when a collection turns into another kind, as a minor one may turn into a major or a
 * fallback one. The collection is counted once, and its whole pause and its survivors are recorded
 * under its final kind. What was marked and moved before the change stays under the earlier kind.
 * No worker may report during this call. A NULL collector changes nothing. */
VMPULSE_API void vmpulse_collection_change_kind(vmpulse_collection* collection,
                                                vmpulse_collector* collector) VMPULSE_STUB_VOID;

/* These add to one worker's counts, and several workers may call them at the same time. Each call
 * costs one or two atomic adds, so count in a local variable and report once. Workers are numbered
 * from 0, and those from VMPULSE_WORKER_CAP up are counted together. The space is the one in which
 * the objects were found. */
#define VMPULSE_WORKER_CAP 64
VMPULSE_API void vmpulse_collection_roots(const vmpulse_collection* collection, unsigned worker,
                                          uint64_t references) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_collection_marked(const vmpulse_collection* collection, unsigned worker,
                                           vmpulse_space space, uint64_t objects) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_collection_moved(const vmpulse_collection* collection, unsigned worker,
                                          vmpulse_space space, uint64_t objects,
                                          uint64_t bytes) VMPULSE_STUB_VOID;

/* Call this once for each space that was collected, with the bytes that were in use in it before,
 * and the objects and bytes that survived. The survival ratio is bytes / bytes_before, and is
 * absent for a space that was empty, or if either is unknown. The values are published when the
 * collection ends. A later call for the same space replaces an earlier one. */
VMPULSE_API void vmpulse_collection_survivors(vmpulse_collection* collection, vmpulse_space space,
                                              uint64_t bytes_before, uint64_t objects,
                                              uint64_t bytes) VMPULSE_STUB_VOID;

/* Counts the collection and its pause. For each space that it did not collect, the survivors that
 * the previous collection of this kind recorded become absent. Further calls with this collection
 * do nothing. */
VMPULSE_API void vmpulse_collection_end(vmpulse_collection* collection) VMPULSE_STUB_VOID;

/* Counts the pause, but no collection, because that is not complete yet. Report survivors only in
 * the last step. Further calls with this collection do nothing. */
VMPULSE_API void vmpulse_collection_end_step(vmpulse_collection* collection) VMPULSE_STUB_VOID;

VMPULSE_END

#endif /* VMPULSE_COLLECTOR_H_ */
