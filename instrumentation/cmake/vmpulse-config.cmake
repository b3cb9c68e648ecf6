# find_package(vmpulse) defines vmpulse::vmpulse, vmpulse::shared, vmpulse::static and
# vmpulse::disabled. The component `embed` is vmpulse::embed, which not every installation has.
include(CMakeFindDependencyMacro)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/vmpulse-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/vmpulse-embed-targets.cmake OPTIONAL)

foreach(_vmpulse_component IN LISTS vmpulse_FIND_COMPONENTS)
  if(TARGET vmpulse::${_vmpulse_component})
    set(vmpulse_${_vmpulse_component}_FOUND TRUE)
  elseif(vmpulse_FIND_REQUIRED_${_vmpulse_component})
    set(vmpulse_FOUND FALSE)
    set(vmpulse_NOT_FOUND_MESSAGE "This installation has no vmpulse::${_vmpulse_component}.")
  endif()
endforeach()
