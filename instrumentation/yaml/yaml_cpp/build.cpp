// The half of yaml-cpp that turns text into events, compiled as one unit.

// yaml-cpp's scanner keeps its tables in static objects. They must never be destroyed, because a JVM
// may exit while the agent reads a file. Clang has a flag for that. With GCC, this unit's calls to
// register a destructor go to a function that does nothing.
#ifndef __clang__
extern "C" [[gnu::used]] int vmpulse_skip_destructor(void (*)(void*), void*, void*) { return 0; }
asm(".set __cxa_atexit, vmpulse_skip_destructor");
#endif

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
