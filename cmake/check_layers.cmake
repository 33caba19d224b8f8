# Refuses an include that points to a later layer. Usage: cmake -DROOT=SOURCE -P check_layers.cmake
cmake_minimum_required(VERSION 3.26)

# A file may include those of its own folder, and of any folder listed before it. LIBRARY/* is each
# game's own folder, and no game includes another's.
set(layers
  engine/base engine engine/*
  search search/root search/tree search/solver search/plan search/yardsticks
  nn nn/models nn/inference nn/learning nn/backends nn/* nn/conformance.hpp
  selfplay/games selfplay/storage selfplay/bots selfplay/cluster selfplay/arena selfplay/training
  selfplay/study selfplay/arrays selfplay/bench selfplay
  tools tools/server tools/cli tools/python tools/levels)

# Sets NAME_folder and NAME_layer, which is -1 for a folder that is not listed.
function(find_layer name path)
  string(REGEX MATCH "^[^/]+" library ${path})
  set(folder ${library})
  if(path MATCHES "^(nn/games/[^/]+|[^/]+/[^/]+)/" AND NOT CMAKE_MATCH_1 STREQUAL "${library}/detail")
    set(folder ${CMAKE_MATCH_1})
  endif()
  if(path IN_LIST layers)
    set(folder ${path})
  endif()
  list(FIND layers ${folder} layer)
  if(layer EQUAL -1)
    list(FIND layers "${library}/*" layer)
  endif()
  set(${name}_folder ${folder} PARENT_SCOPE)
  set(${name}_layer ${layer} PARENT_SCOPE)
endfunction()

cmake_path(ABSOLUTE_PATH ROOT NORMALIZE)
foreach(library engine search nn selfplay tools)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${library}/*.?pp)
  foreach(file IN LISTS files)
    find_layer(own ${file})
    if(own_layer EQUAL -1)
      message(SEND_ERROR "${own_folder} has no place among the layers in ${CMAKE_CURRENT_LIST_FILE}")
      continue()
    endif()
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include (\"|<outback/)")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include .(outback/)?([^\">]*).*" "\\2" header "${line}")
      find_layer(other ${header})
      if(NOT line MATCHES "outback/" OR NOT EXISTS ${ROOT}/${header})
        message(SEND_ERROR "${file} includes ${header}: write outback/ and its path in the source")
      elseif(NOT other_folder STREQUAL own_folder AND NOT other_layer LESS own_layer)
        message(SEND_ERROR "${file} includes ${header}, which is not in an earlier layer")
      endif()
    endforeach()
  endforeach()
endforeach()
