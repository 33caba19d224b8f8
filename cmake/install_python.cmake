# A wheel is the program's component and this one, inside the package's folder. It finds the
# libraries of others where it was built, until auditwheel copies them in.
get_property(core GLOBAL PROPERTY OUTBACK_PYTHON_CORE)
get_property(bindings GLOBAL PROPERTY OUTBACK_PYTHON_MODULES)  # in a build with levels
set_target_properties(${core} ${bindings} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${module_run_path}")
if(SKBUILD)
  set_target_properties(${core} PROPERTIES INSTALL_RPATH ${outback_origin}/${outback_module_folder})
  install(TARGETS ${core} COMPONENT python LIBRARY DESTINATION .)
  install(TARGETS ${bindings} COMPONENT python LIBRARY DESTINATION ${outback_module_folder})
  if(OUTBACK_MANYLINUX)
    # The compiler adds its own folder to every run path, and auditwheel cleans only the files that
    # need a library of others.
    install(CODE "file(RPATH_SET FILE \${CMAKE_INSTALL_PREFIX}/$<TARGET_FILE_NAME:${core}>
      NEW_RPATH [[$ORIGIN/${outback_module_folder}]])" COMPONENT python)
    if(outback_levels)
      install(CODE "file(RPATH_SET FILE \${CMAKE_INSTALL_PREFIX}/${outback_module_folder}/liboutback_agents.so
        NEW_RPATH [[$ORIGIN]])" COMPONENT program)
    endif()
  endif()
else()
  set_target_properties(${core} PROPERTIES INSTALL_RPATH ${outback_origin}/../..)
endif()
