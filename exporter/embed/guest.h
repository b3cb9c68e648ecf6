// civetweb and the exporter's code behave as if the process were theirs. The linker sends some of
// their calls to libc through guest.cc (--wrap), which keeps them from disturbing the VM.
#ifndef VMPULSE_EMBED_GUEST_H_
#define VMPULSE_EMBED_GUEST_H_

namespace vmpulse::embed {

// The errno value of this thread's last step towards a listening socket, or 0 if that succeeded.
inline thread_local int listening_error = 0;

// For a forked child, which would otherwise hold the port after its parent has let go of it.
void CloseInheritedListener();

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_GUEST_H_
