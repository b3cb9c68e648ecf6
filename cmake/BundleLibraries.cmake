# Runs while the tarball is made: copies what `program` links to the folder `libraries`.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|crypt|crypto|gcc_s|m|ssl|stdc[+][+]))[.]so")
foreach(library IN LISTS needed)
  file(REAL_PATH ${library} file)
  cmake_path(GET library FILENAME name)
  file(INSTALL ${file} DESTINATION ${libraries} RENAME ${name})

  cmake_path(GET file FILENAME file_name)
  execute_process(COMMAND dpkg-query --search */${file_name} OUTPUT_VARIABLE package
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ":.*" "" package "${package}")
  file(INSTALL /usr/share/doc/${package}/copyright DESTINATION ${libraries} RENAME ${name}.copyright)
endforeach()
