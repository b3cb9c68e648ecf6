/* A condition variable that wakes the thread which waited last. With the C library's, civetweb's 64
 * workers take turns, and each scrape runs on a cold stack and fills another thread's cache of
 * freed memory. With this one, a single worker serves until scrapes overlap.
 *
 * Every call must be made with the mutex locked, as civetweb's are. */
#ifndef VMPULSE_HTTP_CIVETWEB_LIFO_CONDITION_H_
#define VMPULSE_HTTP_CIVETWEB_LIFO_CONDITION_H_

#include <pthread.h>
#include <stddef.h>

struct lifo_waiter {
  struct lifo_waiter* earlier;
  pthread_cond_t woken;
  int is_woken;
};

struct lifo_condition {
  struct lifo_waiter* last;
};

static inline int lifo_init(struct lifo_condition* condition, const void* attributes) {
  (void)attributes;
  condition->last = NULL;
  return 0;
}

static inline int lifo_destroy(struct lifo_condition* condition) {
  return lifo_init(condition, NULL);
}

static inline int lifo_wait(struct lifo_condition* condition, pthread_mutex_t* mutex) {
  struct lifo_waiter waiter = {condition->last, PTHREAD_COND_INITIALIZER, 0};
  condition->last = &waiter;
  while (!waiter.is_woken) pthread_cond_wait(&waiter.woken, mutex);
  return pthread_cond_destroy(&waiter.woken);
}

static inline int lifo_signal(struct lifo_condition* condition) {
  struct lifo_waiter* waiter = condition->last;
  if (waiter == NULL) return 0;
  condition->last = waiter->earlier;
  waiter->is_woken = 1;
  return pthread_cond_signal(&waiter->woken);
}

static inline int lifo_broadcast(struct lifo_condition* condition) {
  while (condition->last != NULL) lifo_signal(condition);
  return 0;
}

#endif /* VMPULSE_HTTP_CIVETWEB_LIFO_CONDITION_H_ */
