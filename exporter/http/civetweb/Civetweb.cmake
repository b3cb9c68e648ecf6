# civetweb is built from source: build.c changes it, and Debian 12's binary has no IPv6 and crashes on
# HTTPS.
set(CIVETWEB_SOURCE_DIR "${VMPULSE_CACHE}/civetweb" CACHE PATH "The source tree of civetweb 1.16")
if(NOT EXISTS "${CIVETWEB_SOURCE_DIR}/src/civetweb.c")
  message(FATAL_ERROR "There is no civetweb source in ${CIVETWEB_SOURCE_DIR}. On Debian, "
    "scripts/fetch-civetweb gets it and needs no root. Elsewhere, unpack civetweb 1.16 or later "
    "and pass -DCIVETWEB_SOURCE_DIR=FOLDER.")
endif()

# add_http_server(TARGET DEFINITION...)
#
# Makes a target that links vmpulse_http with one build of civetweb. Those two call each other, so
# civetweb is linked as an object, where the order does not matter.
function(add_http_server target)
  add_library(${target}_civetweb OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build.c)
  target_include_directories(${target}_civetweb SYSTEM
    PRIVATE ${CIVETWEB_SOURCE_DIR}/include ${CIVETWEB_SOURCE_DIR}/src)
  target_compile_options(${target}_civetweb PRIVATE -w)
  target_compile_definitions(${target}_civetweb PRIVATE ${ARGN} NO_CACHING NO_CGI NO_FILES USE_IPV6
    MG_BUF_LEN=1024  # scratch space on the stack of each of 64 threads; no limit on requests
    SOCKET_TIMEOUT_QUANTUM=250)  # milliseconds: how long it takes to notice that it should stop

  add_library(${target} INTERFACE)
  target_sources(${target} INTERFACE $<TARGET_OBJECTS:${target}_civetweb>)
  target_include_directories(${target} SYSTEM INTERFACE ${CIVETWEB_SOURCE_DIR}/include)
  target_link_libraries(${target} INTERFACE vmpulse_http Threads::Threads)
endfunction()

add_http_server(vmpulse_http_plain NO_SSL)
add_http_server(vmpulse_http_tls NO_SSL_DL OPENSSL_API_3_0)
target_link_libraries(vmpulse_http_tls_civetweb PRIVATE system::openssl)
target_link_libraries(vmpulse_http_tls INTERFACE system::openssl)
