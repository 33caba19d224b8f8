# Only the hot sources are compiled for a particular CPU. A native build compiles them for this one.
# A portable build for x86-64 compiles them again for each level here, and links each level's into
# modules of its own, ahead of the libraries, whose baseline copies are then never taken.
# engine/base/level_choice.cpp chooses among those at run time.
if(NOT OUTBACK_NATIVE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(outback_levels avx2 avx3_dl)
endif()
# What Highway's targets of the same names need: Haswell's instructions, and Ice Lake's.
set(outback_flags_avx2 -march=x86-64-v3 -maes -mpclmul)
set(outback_flags_avx3_dl -march=x86-64-v4 -maes -mpclmul -mvaes -mvpclmulqdq -mgfni
  -mavx512vnni -mavx512vbmi -mavx512vbmi2 -mavx512vpopcntdq -mavx512bitalg)

# Leaves a target to the baseline, but for the sources that match these globs.
function(outback_hot_sources target)
  set_target_properties(${target} PROPERTIES OUTBACK_BASELINE ON)
  if(NOT ARGN)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_target_properties(${target} PROPERTIES OUTBACK_HOT_SOURCES "${sources}")
  set_source_files_properties(${sources} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<BOOL:${OUTBACK_NATIVE}>:-march=native>)
endfunction()

# Makes outback_hot_LEVEL, the libraries' hot objects at each level.
function(outback_compile_levels)
  find_package(Eigen3 REQUIRED)
  foreach(level IN LISTS outback_levels)
    add_library(outback_hot_${level} OBJECT EXCLUDE_FROM_ALL)
    foreach(library engine search nn tools)
      get_target_property(sources outback_${library} OUTBACK_HOT_SOURCES)
      target_sources(outback_hot_${level} PRIVATE ${sources})
    endforeach()
    outback_configure(outback_hot_${level})
    target_compile_options(outback_hot_${level} PRIVATE ${outback_flags_${level}})
    target_link_libraries(outback_hot_${level} PRIVATE outback::tools Eigen3::Eigen)
  endforeach()
endfunction()

# Makes the module outback_NAME again for each level, from its own objects and the level's.
function(outback_level_modules name)
  foreach(level IN LISTS outback_levels)
    outback_module(${name}_${level} $<TARGET_OBJECTS:outback_hot_${level}> $<TARGET_OBJECTS:outback_${name}>)
    target_link_libraries(outback_${name}_${level} PRIVATE $<TARGET_PROPERTY:outback_${name},LINK_LIBRARIES>)
  endforeach()
endfunction()
