# Sets FC_CGLM_INCLUDE to a folder that holds cglm's headers and nothing else. An installed cglm
# sits beside the host's C library, whose headers must never reach the wasm compiler.
#
# Only one version will do, since versions round differently.
set(FC_CGLM_VERSION 0.8.8)
set(FC_CGLM_DIR "" CACHE PATH "A folder that holds cglm/cglm.h, version ${FC_CGLM_VERSION}")

set(cglm_parent "")
foreach(folder ${FC_CGLM_DIR} /usr/include /usr/local/include /opt/homebrew/include
    "$ENV{HOME}/.cache/flatcollide/cglm/usr/include") # Where scripts/build.mjs unpacks it.
  if(NOT cglm_parent AND EXISTS "${folder}/cglm/version.h")
    file(STRINGS "${folder}/cglm/version.h" version REGEX "define CGLM_VERSION_")
    list(TRANSFORM version REPLACE "[^0-9]" "")
    list(JOIN version "." version)
    if(version STREQUAL FC_CGLM_VERSION)
      set(cglm_parent "${folder}")
    endif()
  endif()
endforeach()

if(NOT cglm_parent)
  include(FetchContent)
  # Only the headers are used: SOURCE_SUBDIR keeps cglm's own CMake project out of the build.
  FetchContent_Declare(cglm
    GIT_REPOSITORY https://github.com/recp/cglm.git
    GIT_TAG v${FC_CGLM_VERSION}
    GIT_SHALLOW TRUE
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(cglm)
  set(cglm_parent "${cglm_SOURCE_DIR}/include")
endif()

set(FC_CGLM_INCLUDE "${PROJECT_BINARY_DIR}/cglm")
file(COPY "${cglm_parent}/cglm" DESTINATION "${FC_CGLM_INCLUDE}")
