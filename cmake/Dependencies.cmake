# The exporter's libraries. scripts/lib/packages.sh names the Debian packages that supply them.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8cpp REQUIRED)

# use_library(NAME MODULE)
#
# Makes the target system::NAME for a module of pkg-config. It links the library by name and not by
# path, so the same objects can go into a dynamic program and a static one.
macro(use_library name module)
  pkg_check_modules(${name} REQUIRED ${module})
  add_library(system::${name} INTERFACE IMPORTED)
  target_include_directories(system::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_compile_options(system::${name} INTERFACE ${${name}_CFLAGS_OTHER})
  target_link_libraries(system::${name} INTERFACE ${${name}_LDFLAGS})
  list(APPEND static_link_flags ${${name}_STATIC_LDFLAGS})
endmacro()

use_library(crypt libxcrypt)
use_library(deflate libdeflate)
use_library(fmt fmt)
use_library(ncurses ncursesw)
use_library(openssl openssl>=3)
use_library(prometheus_core prometheus-cpp-core)
use_library(re2 re2)

add_library(system::fmt_headers INTERFACE IMPORTED)
target_include_directories(system::fmt_headers INTERFACE ${fmt_INCLUDE_DIRS})
target_compile_definitions(system::fmt_headers INTERFACE FMT_HEADER_ONLY=1)

# Later releases have only the target with a namespace.
if(NOT TARGET utf8cpp)
  add_library(utf8cpp INTERFACE)
  target_link_libraries(utf8cpp INTERFACE utf8cpp::utf8cpp)
endif()
