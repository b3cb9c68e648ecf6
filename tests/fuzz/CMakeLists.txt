# The targets are plain functions, which the unit tests replay and scripts/fuzz gives to libFuzzer.
add_library(fuzz_targets STATIC file_targets.cc options_target.cc outputs.cc pieces.cc
  rules_target.cc seeds.cc)
target_link_libraries(fuzz_targets
  PUBLIC test_samples vmpulse_exposition vmpulse_report nlohmann_json::nlohmann_json
  PRIVATE utf8cpp vmpulse_jvm_options vmpulse_mbean_rules)

add_suite(fuzz_unit . LINKS fuzz_targets)

add_executable(write_seeds write_seeds.cc)
target_link_libraries(write_seeds PRIVATE fuzz_targets)

foreach(name options perfdata rules segment)
  if(VMPULSE_SANITIZE MATCHES "fuzzer")
    add_executable(${name}_fuzzer ${name}_fuzzer.cc)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cc)  # for the compiler's and the linter's checks
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_targets)
endforeach()

# A new path through the checks is no progress.
if(VMPULSE_SANITIZE MATCHES "fuzzer")
  foreach(target fuzz_targets options_fuzzer perfdata_fuzzer rules_fuzzer segment_fuzzer test_samples)
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
