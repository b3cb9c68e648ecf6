add_library(vmpulse_config STATIC
  listen_address.cc load.cc pattern.cc settings.cc tls_config.cc watched_files.cc web_config.cc
  yaml_document.cc yaml_value.cc)
target_include_directories(vmpulse_config PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vmpulse_config
  PUBLIC vmpulse_common fmt::fmt
  PRIVATE vmpulse_format yaml-cpp PkgConfig::re2 utf8cpp)

install(FILES vmpulse.yml TYPE DOC)
