# vmpulse_add_folder(TARGET FOLDER LIBRARY...)
#
# Makes a static library of all the sources in a folder and below it, so a new file needs no line in
# any CMakeLists.txt. The libraries are linked as by target_link_libraries.
function(vmpulse_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} ${ARGN})
endfunction()
