/* Beside myvm.c, makes a VM with more thread-locals than the loader has in reserve. */
#define _GNU_SOURCE /* NOLINT */
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <vmpulse/collector.h>

__thread char vm_state[65536];

static int has_storage(struct dl_phdr_info* object, size_t size, void* name) {
  (void)size;
  return strstr(object->dlpi_name, name) != NULL && object->dlpi_tls_data != NULL;
}

/* A thread's first collection must not make the loader allocate them. */
__attribute__((constructor)) static void collect(void) {
  vmpulse_collection collection =
      vmpulse_collection_begin(vmpulse_collector_get(VMPULSE_COLLECTION_MINOR));
  vmpulse_collection_marked(&collection, 0, (vmpulse_space)7, 1);
  vmpulse_collection_end(&collection);
  if (dl_iterate_phdr(has_storage, "libvm.so")) abort();
}
