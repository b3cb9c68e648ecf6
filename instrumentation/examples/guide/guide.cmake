# The programs that docs/vm-authors/guide.md quotes.
foreach(name collector events incremental interpreter lean)
  add_executable(guide_${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.c)
  target_link_libraries(guide_${name} PRIVATE vmpulse::static)
  set_target_properties(guide_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
endforeach()
target_sources(guide_lean PRIVATE ${CMAKE_CURRENT_LIST_DIR}/lean_counting.c)
set_target_properties(guide_lean PROPERTIES UNITY_BUILD OFF)
