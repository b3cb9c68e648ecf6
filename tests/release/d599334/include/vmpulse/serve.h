/* libvmpulse_embed: serves a VM's counters from inside it, with no exporter beside it.
 *
 *   int error = vmpulse_serve("127.0.0.1:10137");
 *
 * A process has one such server. It runs on threads of its own, which take no signal and run none
 * of the VM's code. A forked child has no server, and may start its own. Any thread may call these,
 * but not a signal handler. The rules of <vmpulse/vmpulse.h> on failure and on VMPULSE_DISABLE
 * apply. */
#ifndef VMPULSE_SERVE_H_
#define VMPULSE_SERVE_H_

#include <vmpulse/vmpulse.h>

VMPULSE_BEGIN

/* Serves /metrics at "HOST:PORT", "[IPV6]:PORT", or ":PORT" for every interface. Port 0 is any free
 * one. NULL or "" means $VMPULSE_LISTEN_ADDRESS, else 127.0.0.1:10137. It needs no vmpulse_init,
 * which may come before or after it. Returns 0 once it is listening, or:
 *   EINVAL         the address is malformed
 *   EADDRINUSE, EACCES, EADDRNOTAVAIL, ...
 *                  it cannot be listened on
 *   EALREADY       the process has a server, which serves this copy of the library from now on
 *   EAGAIN         the threads cannot be started
 *   ECANCELED      the environment has VMPULSE_ENABLE=0 */
VMPULSE_INLINE int vmpulse_serve(const char* address) VMPULSE_STUB_ERROR;

/* The port that is being listened on, or 0. */
VMPULSE_API int vmpulse_serve_port(void) VMPULSE_STUB_ZERO;

/* Returns once the threads have ended and the port is free. Exiting needs no call of it. */
VMPULSE_API void vmpulse_serve_stop(void) VMPULSE_STUB_VOID;

/* For a part of the process with its own static copy of libvmpulse: adds that copy's counts to what
 * the server and every vmpulse::MakeCollectable() show, now or later. */
VMPULSE_INLINE int vmpulse_serve_this_copy(void) VMPULSE_STUB_ERROR;

#ifndef VMPULSE_DISABLE

/* Not for direct use. Only code that is compiled into the caller can reach a static copy. */
int vmpulse_serve_v1(const void* segment, const char* address);
int vmpulse_serve_segment_v1(const void* segment);

static inline int vmpulse_serve(const char* address) {
  return vmpulse_serve_v1(vmpulse_segment_memory(), address);
}

static inline int vmpulse_serve_this_copy(void) {
  return vmpulse_serve_segment_v1(vmpulse_segment_memory());
}

#endif

VMPULSE_END

#endif /* VMPULSE_SERVE_H_ */
