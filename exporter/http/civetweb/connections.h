// civetweb gives each connection a worker for as long as it stays open, and queues the rest. This
// keeps idle connections from taking the workers that others need. A process has one server at a
// time, so the count is global. Thread-safe.
#ifndef VMPULSE_HTTP_CIVETWEB_CONNECTIONS_H_
#define VMPULSE_HTTP_CIVETWEB_CONNECTIONS_H_

namespace vmpulse::http {

// Call this before a server starts.
void ResetConnectionCount(int workers);

void CountAcceptedConnection();

// Call this on the worker that closes the connection.
void CountClosedConnection();

// Whether a connection may stay open after its reply. Only half of the workers are held that way.
bool HasRoomForKeepAlive();

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_CIVETWEB_CONNECTIONS_H_
