// The half of yaml-cpp that turns text into events, compiled as one unit.

// yaml-cpp's scanner keeps its tables in static objects. They must never be destroyed, because a JVM
// may exit while the agent reads a file. Clang has a flag for that. With GCC, this unit's calls to
// register a destructor go to a function that does nothing.
#ifndef __clang__
extern "C" [[gnu::used]] int vmpulse_skip_destructor(void (*)(void*), void*, void*) { return 0; }
asm(".set __cxa_atexit, vmpulse_skip_destructor");
#endif

// NOLINTBEGIN(bugprone-suspicious-include)
#include <depthguard.cpp>
#include <directives.cpp>
#include <exceptions.cpp>
#include <exp.cpp>
#include <null.cpp>
#include <parser.cpp>
#include <regex_yaml.cpp>
#include <scanner.cpp>
#include <scanscalar.cpp>
#include <scantag.cpp>
#include <scantoken.cpp>
#include <simplekey.cpp>
#include <singledocparser.cpp>
#include <stream.cpp>
#include <tag.cpp>
// NOLINTEND(bugprone-suspicious-include)

// yaml-cpp reads from a stream, which brings libc++'s locales into the portable agent. Those call two
// functions that musl lacks, so the agent would not load there. They ask only for the C locale.
#ifdef _LIBCPP_VERSION
#include <cstdlib>

long long ParseSigned(const char* text, char** end, int base, locale_t) asm("strtoll_l");
long long ParseSigned(const char* text, char** end, int base, locale_t) {
  return std::strtoll(text, end, base);
}

unsigned long long ParseUnsigned(const char* text, char** end, int base, locale_t) asm("strtoull_l");
unsigned long long ParseUnsigned(const char* text, char** end, int base, locale_t) {
  return std::strtoull(text, end, base);
}
#endif
