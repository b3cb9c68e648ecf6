# The exporter's libraries. scripts/lib/packages.sh names the Debian packages that supply them.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(crypt REQUIRED IMPORTED_TARGET libxcrypt)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(prometheus_core REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# Later releases of these two have only the target with a namespace.
foreach(library utf8cpp yaml-cpp)
  if(NOT TARGET ${library})
    add_library(${library} INTERFACE)
    target_link_libraries(${library} INTERFACE ${library}::${library})
  endif()
endforeach()

# civetweb is built from source: Debian 12's binary has no IPv6 and crashes on HTTPS.
set(CIVETWEB_SOURCE_DIR "${VMPULSE_CACHE}/civetweb" CACHE PATH "The source tree of civetweb 1.16")
if(NOT EXISTS "${CIVETWEB_SOURCE_DIR}/src/civetweb.c")
  message(FATAL_ERROR "There is no civetweb source in ${CIVETWEB_SOURCE_DIR}. On Debian, "
    "scripts/fetch-civetweb gets it and needs no root. Elsewhere, unpack civetweb 1.16 or later "
    "and pass -DCIVETWEB_SOURCE_DIR=FOLDER.")
endif()
# It has no call that gives a connection's socket.
set(civetweb_source ${PROJECT_BINARY_DIR}/civetweb_with_socket.c)
file(CONFIGURE OUTPUT ${civetweb_source} CONTENT [[
#include "@CIVETWEB_SOURCE_DIR@/src/civetweb.c"
int civetweb_socket_of(const struct mg_connection* connection) { return connection->client.sock; }
]])
# add_civetweb(TARGET DEFINITION...)
function(add_civetweb target)
  add_library(${target} STATIC ${civetweb_source})
  target_include_directories(${target} SYSTEM PUBLIC ${CIVETWEB_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE ${ARGN} NO_CACHING NO_CGI NO_FILES USE_IPV6
    MG_BUF_LEN=1024  # scratch space on the stack of each of 64 threads; no limit on requests
    SOCKET_TIMEOUT_QUANTUM=250)  # milliseconds: how long it takes to notice that it should stop
  target_compile_options(${target} PRIVATE -w)
  target_link_libraries(${target} PRIVATE Threads::Threads)
endfunction()
add_civetweb(civetweb NO_SSL_DL OPENSSL_API_3_0)
target_link_libraries(civetweb PRIVATE OpenSSL::SSL)
