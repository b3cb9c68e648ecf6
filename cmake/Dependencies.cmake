# The exporter's libraries. scripts/lib/packages.sh names the Debian packages that supply them.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8cpp REQUIRED)
pkg_check_modules(crypt REQUIRED IMPORTED_TARGET libxcrypt)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(prometheus_core REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# Later releases have only the target with a namespace.
if(NOT TARGET utf8cpp)
  add_library(utf8cpp INTERFACE)
  target_link_libraries(utf8cpp INTERFACE utf8cpp::utf8cpp)
endif()
