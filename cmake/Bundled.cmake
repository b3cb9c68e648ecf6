# Records the libraries that are built into the programs, with their versions and licences. The
# record does not go with the manual, because slim images discard that folder.
set(bundled_folder ${CMAKE_INSTALL_DATADIR}/vmpulse/bundled)
set(bundled_table "library\tversion\tlicence\tbuilt into\n")

# record_bundled(NAME VERSION LICENCE PROGRAMS LICENCE_FILE)
macro(record_bundled name version licence programs licence_file)
  string(APPEND bundled_table "${name}\t${version}\t${licence}\t${programs}\n")
  file(REAL_PATH ${licence_file} real_file)
  install(FILES ${real_file} DESTINATION ${bundled_folder} RENAME ${name}.txt)
  string(REGEX MATCH "[0-9]+(\\.[0-9]+)*" release "${version}")
  list(APPEND bundled_for_rpm "bundled(${name}) = ${release}")
endmacro()

# Records a library that is built from a source tree, which may be Debian's with its patches.
macro(record_source name licence programs folder licence_file)
  set(version unknown)
  if(EXISTS ${folder}/debian/changelog)
    file(STRINGS ${folder}/debian/changelog first_line LIMIT_COUNT 1)
    string(REGEX REPLACE ".*\\((.*)\\).*" "\\1" version "${first_line}")
  endif()
  record_bundled(${name} ${version} "${licence}" "${programs}" ${folder}/${licence_file})
endmacro()

# Records a library from an installed package, under the name and version of Debian's source package.
macro(record_package package licence programs)
  execute_process(
    COMMAND dpkg-query --admindir=${CMAKE_SYSROOT}/var/lib/dpkg --show
            "--showformat=\${source:Package};\${source:Version};" ${package}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  list(GET source 0 name)
  list(GET source 1 version)
  string(REGEX REPLACE "^[0-9]+:" "" version ${version})
  record_bundled(${name} ${version} "${licence}" "${programs}"
                 ${CMAKE_SYSROOT}/usr/share/doc/${package}/copyright)
  list(APPEND bundled_packages ${package})
endmacro()

record_source(civetweb MIT "exporter, embed" ${CIVETWEB_SOURCE_DIR} LICENSE.md)
record_source(yaml-cpp MIT "exporter, agent" ${YAML_CPP_SOURCE_DIR} LICENSE)
if(VMPULSE_JVM_AGENT)
  string(REGEX MATCH "asm-([0-9]+\\.[0-9]+(\\.[0-9]+)?)" ignored ${VMPULSE_ASM_JAR})
  record_bundled(asm "${CMAKE_MATCH_1}" BSD-3-Clause agent
                 ${PROJECT_SOURCE_DIR}/instrumentation/jvm/java/asm/LICENSE.txt)
endif()
if(VMPULSE_JVM_AGENT AND VMPULSE_ZIG)
  cmake_path(GET VMPULSE_ZIG PARENT_PATH zig_folder)
  file(STRINGS ${zig_folder}/lib/libcxx/include/__config line REGEX "define _LIBCPP_VERSION ")
  string(REGEX REPLACE ".* ([0-9][0-9])0?([0-9]+)([0-9][0-9])" "\\1.\\2" version "${line}")
  record_bundled(llvm-runtimes ${version} "Apache-2.0 WITH LLVM-exception" agent
                 ${zig_folder}/lib/libcxx/LICENSE.TXT)
endif()

if(VMPULSE_STATIC_EXPORTER)
  string(REGEX MATCH "^[0-9]+" gcc ${CMAKE_CXX_COMPILER_VERSION})
  record_package(libc6-dev LGPL-2.1-or-later exporter)
  record_package(libstdc++-${gcc}-dev "GPL-3.0-or-later WITH GCC-exception-3.1" "exporter, embed")
  record_package(libcli11-dev BSD-3-Clause exporter)
  record_package(libcrypt-dev LGPL-2.1-or-later exporter)
  record_package(libdeflate-dev MIT "exporter, embed")
  record_package(libfmt-dev MIT "exporter, embed")
  record_package(libncurses-dev X11 exporter)
  record_package(libre2-dev BSD-3-Clause exporter)
  record_package(libssl-dev Apache-2.0 exporter)
  record_package(libutfcpp-dev BSL-1.0 "exporter, embed, agent")
  record_package(nlohmann-json3-dev MIT exporter)
  record_package(prometheus-cpp-dev MIT exporter)
  # Later releases of RE2 and OpenSSL need these.
  if(static_link_flags MATCHES -labsl)
    record_package(libabsl-dev Apache-2.0 exporter)
  endif()
  if(static_link_flags MATCHES -lzstd)
    record_package(libzstd-dev BSD-3-Clause exporter)
    record_package(zlib1g-dev Zlib exporter)
  endif()

  # Debian's files refer to these for the full texts.
  foreach(licence Apache-2.0 GPL-3 LGPL-2.1)
    install(FILES /usr/share/common-licenses/${licence} DESTINATION ${bundled_folder})
  endforeach()
  list(JOIN bundled_packages "\n" lines)
  file(CONFIGURE OUTPUT bundled-packages.txt CONTENT "${lines}\n")  # for the image
endif()

file(CONFIGURE OUTPUT libraries.tsv CONTENT "${bundled_table}")
install(FILES ${PROJECT_BINARY_DIR}/libraries.tsv DESTINATION ${bundled_folder})
