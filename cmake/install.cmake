# Three components: the program, the libraries of others that it loads, and the files to build on.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH to_modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/outback)
get_property(modules GLOBAL PROPERTY OUTBACK_MODULES)
set_target_properties(outback PROPERTIES
  INSTALL_RPATH "${outback_origin}/${to_modules};${outback_origin}/${to_modules}/bundled;${outback_origin}")
set(module_run_path ${outback_origin} ${outback_origin}/bundled)
set(bundling_modules ${modules})
list(REMOVE_ITEM bundling_modules outback_mpi)
set_property(TARGET ${bundling_modules} PROPERTY INSTALL_RPATH ${module_run_path})
# One run path serves both trees. To rewrite it, CMake would pad it with empty entries, each of which
# has the loader look in the current folder.
set_target_properties(outback ${modules} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS outback ${modules} COMPONENT program LIBRARY DESTINATION ${outback_module_folder} COMPONENT program)
if(outback_levels)
  set_target_properties(outback_agents PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${module_run_path}")
  install(TARGETS outback_agents EXPORT outback-targets LIBRARY DESTINATION ${outback_module_folder} COMPONENT program)
endif()
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)

# MPI is not bundled, since it must be the one that the launcher comes from.
foreach(name program torch)
  if(TARGET outback_${name})
    set(${name}_module $<TARGET_FILE:outback_${name}>)
  endif()
endforeach()
install(CODE "
  set(program \"$<TARGET_FILE:outback>\")
  set(modules \"${program_module};${torch_module}\")
  set(opened \"$<$<BOOL:${OUTBACK_ONNXRUNTIME}>:${OUTBACK_ONNXRUNTIME}>\")
  set(folder \"\${CMAKE_INSTALL_PREFIX}/${outback_module_folder}/bundled\")" COMPONENT bundled)
install(SCRIPT cmake/bundle.cmake COMPONENT bundled)
if(LINUX)
  # A program's RPATH also serves a site's MPI, which must not get the environment's PMIx. With its
  # libraries bundled, the program has no more need of the environment.
  install(CODE "
    set(installed \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/outback\")
    if(EXISTS \${installed})
      file(RPATH_SET FILE \${installed} NEW_RPATH [[$ORIGIN/${to_modules}:$ORIGIN/${to_modules}/bundled]])
    endif()" COMPONENT bundled)
endif()

if(OUTBACK_PYTHON)
  include(${CMAKE_CURRENT_LIST_DIR}/install_python.cmake)
endif()
# By name, since CMake leaves off the run path any folder that is inside the checkout.
list(FILTER modules INCLUDE REGEX torch)
set_property(TARGET ${modules} APPEND PROPERTY INSTALL_RPATH ${outback_torch_folder})

foreach(name engine search nn selfplay tools)
  install(TARGETS outback_${name} EXPORT outback-targets ARCHIVE COMPONENT development)
  get_target_property(headers outback_${name} OUTBACK_HEADERS)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/outback/${folder} COMPONENT development)
  endforeach()
endforeach()
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/outback)
configure_file(cmake/outback-config.cmake.in cmake-package/outback-config.cmake @ONLY)
write_basic_package_version_file(cmake-package/outback-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cmake-package/ DESTINATION ${package_folder} COMPONENT development)
install(EXPORT outback-targets NAMESPACE outback:: DESTINATION ${package_folder} COMPONENT development)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME outback-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
if(OUTBACK_NATIVE)
  string(APPEND CPACK_PACKAGE_FILE_NAME -native)
endif()
include(CPack)
