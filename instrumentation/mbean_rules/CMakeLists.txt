# The parser of jmx_exporter's rule files, which both the agent and the exporter link.
vmpulse_add_folder(vmpulse_mbean_rules . PUBLIC vmpulse_format PRIVATE vmpulse_yaml)
set_target_properties(vmpulse_mbean_rules PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Zig must not see the system's other headers, so this looks for the folder that has only utfcpp's.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(vmpulse_mbean_rules SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
