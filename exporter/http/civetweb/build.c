/* civetweb itself, compiled with two changes. */

/* These calls to the C library go to libc_calls.cc instead, which says why. */
#define accept civetweb_accept
#define bind civetweb_bind
#define gmtime civetweb_gmtime
#define listen civetweb_listen
#define sigaction civetweb_sigaction
#define socket civetweb_socket

#include <civetweb.c> /* NOLINT(bugprone-suspicious-include) */

/* civetweb has no call that gives a connection's socket. */
int civetweb_socket_of(const struct mg_connection* connection) { return connection->client.sock; }
