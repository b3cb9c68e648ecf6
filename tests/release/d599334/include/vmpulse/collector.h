/* Records the stop-the-world collections of a generational collector in the standard families.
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
 * Leave out what your collector does not know: it is then absent. From begin to end nothing waits
 * for a lock or calls malloc, so other threads may be suspended anywhere. The rules of
 * <vmpulse/vmpulse.h> on failure apply. */
#ifndef VMPULSE_COLLECTOR_H_
#define VMPULSE_COLLECTOR_H_

#include <vmpulse/catalog.h>

VMPULSE_BEGIN

typedef struct vmpulse_collector vmpulse_collector;

/* What records collections of one kind. It may take a lock: get it before you stop the world. */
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

/* Starts the pause's clock. The time since the last pause of any kind ended, or else since the
 * library's first use, is added to the mutator's. */
VMPULSE_API vmpulse_collection vmpulse_collection_begin(vmpulse_collector* collector)
    VMPULSE_STUB_HANDLE(vmpulse_collection);

/* For a collection that turns into another kind, as a minor one may into a major or a fallback. It
 * is counted once, and its whole pause and its survivors go to the kind that it ends as. What was
 * marked and moved before the change stays with the earlier kind. Workers must not be reporting
 * meanwhile. A NULL collector changes nothing. */
VMPULSE_API void vmpulse_collection_change_kind(vmpulse_collection* collection,
                                                vmpulse_collector* collector) VMPULSE_STUB_VOID;

/* These add to a worker's figures, and workers may call them at the same time. Each is an atomic
 * add or two, so tally in a local variable and report once. Workers are numbered from 0; those from
 * VMPULSE_WORKER_CAP on are counted together. The space is the one where the objects were found. */
#define VMPULSE_WORKER_CAP 64
VMPULSE_API void vmpulse_collection_roots(const vmpulse_collection* collection, unsigned worker,
                                          uint64_t references) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_collection_marked(const vmpulse_collection* collection, unsigned worker,
                                           vmpulse_space space, uint64_t objects) VMPULSE_STUB_VOID;
VMPULSE_API void vmpulse_collection_moved(const vmpulse_collection* collection, unsigned worker,
                                          vmpulse_space space, uint64_t objects,
                                          uint64_t bytes) VMPULSE_STUB_VOID;

/* Once for each space that was collected: the bytes that were in use in it, and what survived of
 * them. The survival ratio is bytes / bytes_before, and absent for a space that was empty. They
 * are published when the collection ends, and a later call for a space replaces an earlier one. */
VMPULSE_API void vmpulse_collection_survivors(vmpulse_collection* collection, vmpulse_space space,
                                              uint64_t bytes_before, uint64_t objects,
                                              uint64_t bytes) VMPULSE_STUB_VOID;

/* Counts the collection and its pause. Spaces that it did not take in lose the figures of the last
 * collection of its kind. Further calls with this collection do nothing. */
VMPULSE_API void vmpulse_collection_end(vmpulse_collection* collection) VMPULSE_STUB_VOID;

VMPULSE_END

#endif /* VMPULSE_COLLECTOR_H_ */
