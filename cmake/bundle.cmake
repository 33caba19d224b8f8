# Run by `cmake --install`: copies into ${folder} every library that ${program} and ${modules} load,
# but for the system's own, and any that they have ${opened} by themselves.
cmake_policy(VERSION 3.26)
if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} MODULES ${modules} ${opened}
  PRE_EXCLUDE_REGEXES ^liboutback_
  POST_EXCLUDE_REGEXES "^(/usr)?/lib"
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX twice)
# The same library can be reached by two paths.
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 first)
  list(APPEND libraries ${first})
endforeach()

foreach(library IN LISTS libraries opened)
  file(INSTALL ${library} DESTINATION ${folder} FOLLOW_SYMLINK_CHAIN)
  # MKL loads the kernels for the CPU that it finds itself on.
  if(library MATCHES "(.*/libmkl_)core")
    set(stem ${CMAKE_MATCH_1})
    file(GLOB kernels ${stem}def.* ${stem}mc*.* ${stem}avx*.* ${stem}vml_*.*)
    file(INSTALL ${kernels} DESTINATION ${folder} FOLLOW_SYMLINK_CHAIN)
  endif()
endforeach()
