// Even in a static program, glibc loads the machine's modules for host names and character sets,
// and OpenSSL loads providers. Those bring the machine's own C library into the process, which
// crashes if its version differs. The linker sends both ways of loading here instead. Host names
// then come from /etc/hosts and DNS, which are built in.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
void* __wrap_dlopen(const char* /*file*/, int /*mode*/) { return nullptr; }
void* __wrap___libc_dlopen_mode(const char* /*file*/, int /*mode*/) { return nullptr; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
