# Builds files into `target`, so that the program needs none beside it, and defines the C++ function
# outback::`function` to list them. The source is written at build time, by this file as a script.
function(outback_embed target function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cpp.in
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS FILES)
    cmake_path(GET file STEM name)
    string(MAKE_C_IDENTIFIER outback_file_${name} symbol)
    # The hash is for compiler caches, which do not follow .incbin.
    file(SHA1 ${file} hash)
    string(APPEND definitions "OUTBACK_EMBED(${symbol}, \"${file}\", \"${hash}\")\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/embed.cpp.in ${OUTPUT} @ONLY)
  file(TOUCH ${OUTPUT})
endif()
