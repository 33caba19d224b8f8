# A wheel is the program's component and this one, inside the package's folder. It brings the small
# libraries that it loads. LibTorch and the C++ runtime must be the ones that PyTorch uses, so those
# come from the environment that it is installed in.
set(environment_libraries ../../..)  # from PREFIX/lib/python3.X/site-packages/outback

get_property(core GLOBAL PROPERTY OUTBACK_PYTHON_CORE)
get_property(bindings GLOBAL PROPERTY OUTBACK_PYTHON_MODULES)  # in a build with levels
set_target_properties(${core} ${bindings} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${module_run_path}")
if(NOT SKBUILD)
  set_target_properties(${core} PROPERTIES INSTALL_RPATH ${outback_origin}/../..)
  return()
endif()

set_target_properties(${core} PROPERTIES INSTALL_RPATH
  "${outback_origin}/${outback_module_folder};${outback_origin}/${outback_module_folder}/bundled;${outback_origin}/${environment_libraries}")
set_property(TARGET outback APPEND PROPERTY INSTALL_RPATH ${outback_origin}/../${environment_libraries})
set_property(TARGET ${modules} ${bindings} APPEND PROPERTY INSTALL_RPATH ${outback_origin}/../../${environment_libraries})
install(TARGETS ${core} COMPONENT python LIBRARY DESTINATION .)
install(TARGETS ${bindings} COMPONENT python LIBRARY DESTINATION ${outback_module_folder})
install(CODE "
  set(program \"$<TARGET_FILE:outback>\")
  set(modules \"${program_module}\")
  set(left_out \"/lib(stdc[+][+]|gcc_s)[.]\")
  set(folder \"\${CMAKE_INSTALL_PREFIX}/${outback_module_folder}/bundled\")" COMPONENT python)
install(SCRIPT cmake/bundle.cmake COMPONENT python)
