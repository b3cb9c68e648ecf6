// Defines pthread_atfork, the only function that the agent needs and that glibc and musl export
// under different names.
#include <dlfcn.h>

#include <cerrno>

using Handler = void (*)();

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name
extern "C" [[gnu::weak, gnu::visibility("default")]] int __register_atfork(Handler, Handler,
                                                                           Handler, void* library);

// glibc's last argument is the library whose unloading removes the handlers. It is null here,
// because the agent is never unloaded.
// NOLINTNEXTLINE(readability-identifier-naming): POSIX's name
extern "C" int pthread_atfork(Handler prepare, Handler parent, Handler child) {
  if (__register_atfork != nullptr) return __register_atfork(prepare, parent, child, nullptr);
  auto* musl = reinterpret_cast<decltype(&pthread_atfork)>(dlsym(RTLD_DEFAULT, "pthread_atfork"));
  return musl != nullptr ? musl(prepare, parent, child) : ENOSYS;
}
