/* Recording a collection. The scavenger here only looks at which objects are reachable. */
#include <vmpulse/collector.h>

enum { OBJECT_BYTES = 16, NURSERY_OBJECTS = 64 };

struct object {
  struct object* next;
  int is_marked;
};

struct tally {
  uint64_t roots, objects, bytes;
};

static struct object nursery[NURSERY_OBJECTS];
static struct object* roots[2];

static struct tally scavenge(void) {
  struct tally found = {0, 0, 0};
  for (; found.roots < sizeof roots / sizeof(struct object*); ++found.roots) {
    for (struct object* at = roots[found.roots]; at != NULL && !at->is_marked; at = at->next) {
      at->is_marked = 1;
      found.objects += 1;
      found.bytes += OBJECT_BYTES;
    }
  }
  return found;
}

static void collect_nursery(vmpulse_collector* minor, uint64_t bytes_in_use) {
  const vmpulse_space space = VMPULSE_SPACE_NURSERY;
  const unsigned worker = 0;

  vmpulse_collection collection = vmpulse_collection_begin(minor);
  const struct tally found = scavenge();
  vmpulse_collection_roots(&collection, worker, found.roots);
  vmpulse_collection_marked(&collection, worker, space, found.objects);
  vmpulse_collection_survivors(&collection, space, bytes_in_use, found.objects, found.bytes);
  vmpulse_collection_end(&collection);
}

int main(void) {
  vmpulse_init("collector");
  vmpulse_collector* minor = vmpulse_collector_get(VMPULSE_COLLECTION_MINOR);

  for (int i = 1; i < 8; ++i) nursery[i].next = &nursery[i - 1];
  roots[0] = &nursery[7];
  roots[1] = &nursery[3];
  collect_nursery(minor, (uint64_t)NURSERY_OBJECTS * OBJECT_BYTES);
  return 0;
}
