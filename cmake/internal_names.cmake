# Writes OUTPUT, a header that renames every internal function fc_name to fc<DIM>_internal_name.
# Each source is compiled once a dimension, and both objects go into one native library.
#
#   cmake -DROOT=<source folder> -DDIM=<2|3> -DOUTPUT=<header> -P internal_names.cmake

# Sets `result` to the fc_* functions that the headers under `folder` declare. Macros are left out,
# as they cannot be defined twice.
function(find_functions result folder)
  file(GLOB_RECURSE headers "${folder}/*.h")
  set(names "")
  foreach(header ${headers})
    file(READ "${header}" text)
    string(REGEX MATCHALL "[ *\n]fc_[a-z0-9_]+\\(" found "${text}")
    string(REGEX MATCHALL "#define fc_[a-z0-9_]+" defined "${text}")
    list(APPEND names ${found})
    list(APPEND macros ${defined})
  endforeach()
  list(TRANSFORM names REPLACE "^.(fc_[a-z0-9_]+)\\($" "\\1")
  if(macros)
    list(TRANSFORM macros REPLACE "#define " "")
    list(REMOVE_ITEM names ${macros})
  endif()
  list(REMOVE_DUPLICATES names)
  list(SORT names)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

find_functions(internal "${ROOT}/src")
find_functions(public "${ROOT}/include")
if(public)
  list(REMOVE_ITEM internal ${public})
endif()

list(TRANSFORM internal REPLACE "^fc_(.+)$" "#define fc_\\1 fc${DIM}_internal_\\1\n")
string(JOIN "" defines ${internal})
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "/* Written by cmake/internal_names.cmake. */\n${defines}")
