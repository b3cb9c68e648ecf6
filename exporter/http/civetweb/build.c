/* civetweb itself, compiled with two changes. */

/* These calls to the C library go to libc_calls.cc instead, which says why. */
#define accept vmpulse_civetweb_accept
#define bind vmpulse_civetweb_bind
#define gmtime vmpulse_civetweb_gmtime
#define listen vmpulse_civetweb_listen
#define sigaction vmpulse_civetweb_sigaction
#define socket vmpulse_civetweb_socket

#include <civetweb.c> /* NOLINT(bugprone-suspicious-include) */

/* civetweb has no call that gives a connection's socket. */
int vmpulse_civetweb_socket_of(const struct mg_connection* connection) {
  return connection->client.sock;
}
