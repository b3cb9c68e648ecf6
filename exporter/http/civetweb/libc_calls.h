// civetweb behaves as if the process were its own. That would disturb a VM that it is embedded in,
// so build.c sends some of its calls to the C library through libc_calls.cc.
#ifndef VMPULSE_HTTP_CIVETWEB_LIBC_CALLS_H_
#define VMPULSE_HTTP_CIVETWEB_LIBC_CALLS_H_

namespace vmpulse::http {

// The errno value of this thread's last call of socket, bind or listen, or 0 if that succeeded.
// civetweb reports such an error only as text.
inline thread_local int listening_error = 0;

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_CIVETWEB_LIBC_CALLS_H_
