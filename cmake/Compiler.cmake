# Language level, warnings, sanitizers and output folders, for the whole tree.
option(VMPULSE_WERROR "Treat warnings as errors" OFF)
set(VMPULSE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Most of the compiler's time goes to library headers, so the files of a target are compiled together.
# Names in unnamed namespaces must therefore be unique within a target.
option(CMAKE_UNITY_BUILD "Compile the files of each target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# -O2 replaces CMake's -O3, because Debian uses it for the libraries that benchmarks compare with.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    -fstack-protector-strong)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # false reports inside std::string: GCC bug 105329
endif()
if(VMPULSE_WERROR)
  add_compile_options(-Werror)
endif()

# Instrumented code is slow to optimise, so this uses the lowest level that still inlines.
if(VMPULSE_SANITIZE)
  add_compile_options(-fsanitize=${VMPULSE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -Og -g1)
  if(VMPULSE_SANITIZE MATCHES fuzzer)
    add_compile_options(-O1)  # a fuzzer runs for much longer than it takes to build
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${VMPULSE_SANITIZE})
endif()
