// The one function that glibc and musl export under different names.
#include <dlfcn.h>

#include <cerrno>

using Handler = void (*)();

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name
extern "C" [[gnu::weak, gnu::visibility("default")]] int __register_atfork(Handler, Handler,
                                                                           Handler, void* library);

// It names no library whose unloading would remove the handlers, because the agent stays loaded.
// NOLINTNEXTLINE(readability-identifier-naming): POSIX's name
extern "C" int pthread_atfork(Handler prepare, Handler parent, Handler child) {
  if (__register_atfork != nullptr) return __register_atfork(prepare, parent, child, nullptr);
  auto* musl = reinterpret_cast<decltype(&pthread_atfork)>(dlsym(RTLD_DEFAULT, "pthread_atfork"));
  return musl != nullptr ? musl(prepare, parent, child) : ENOSYS;
}
