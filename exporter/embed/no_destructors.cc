// The VM may exit in the middle of a scrape, so this library's static objects are never destroyed.
// The linker's --wrap sends the calls that would register their destructors here.

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
