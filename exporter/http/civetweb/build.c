/* civetweb itself, compiled with a few changes. */

/* With _FORTIFY_SOURCE this header defines poll, so it must come before poll is renamed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <poll.h>
int civetweb_poll(struct pollfd* fds, nfds_t count, int timeout_ms);

/* These calls to the C library go to libc_calls.cc and connections.cc instead, which say why. */
#define accept civetweb_accept
#define bind civetweb_bind
#define gmtime civetweb_gmtime
#define listen civetweb_listen
#define poll civetweb_poll
#define sigaction civetweb_sigaction
#define socket civetweb_socket

#include "lifo_condition.h"
#define pthread_cond_t struct lifo_condition
#define pthread_cond_broadcast lifo_broadcast
#define pthread_cond_destroy lifo_destroy
#define pthread_cond_init lifo_init
#define pthread_cond_signal lifo_signal
#define pthread_cond_wait lifo_wait

#include <civetweb.c> /* NOLINT(bugprone-suspicious-include) */

/* civetweb has no call that gives a connection's socket. */
int civetweb_socket_of(const struct mg_connection* connection) { return connection->client.sock; }

/* mg_start succeeds with as many threads as it could start. It starts the workers in order. */
int civetweb_has_all_threads(const struct mg_context* context) {
  return context->masterthreadid != 0 &&
         context->worker_threadids[context->cfg_worker_threads - 1] != 0;
}

/* mg_stop leaves the work to the listening thread, and does nothing if that did not start. */
void civetweb_stop(struct mg_context* context) {
  if (context->masterthreadid != 0) {
    mg_stop(context);
    return;
  }
  pthread_mutex_lock(&context->thread_mutex);
  STOP_FLAG_ASSIGN(&context->stop_flag, 1);
  pthread_cond_broadcast(&context->sq_full);
  pthread_mutex_unlock(&context->thread_mutex);
  for (unsigned i = 0; i < context->cfg_worker_threads && context->worker_threadids[i] != 0; ++i) {
    mg_join_thread(context->worker_threadids[i]);
  }
  close_all_listening_sockets(context);
  free_context(context);
}
