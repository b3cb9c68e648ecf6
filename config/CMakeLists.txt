vmpulse_add_folder(vmpulse_config .
  PUBLIC vmpulse_yaml system::fmt
  PRIVATE vmpulse_format system::re2 utf8cpp)
target_include_directories(vmpulse_config PUBLIC ${PROJECT_SOURCE_DIR})

install(FILES vmpulse.yml TYPE DOC)
