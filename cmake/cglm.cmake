# Sets FC_CGLM_INCLUDE to a folder that holds cglm's headers and nothing else. An installed cglm
# sits beside the host's C library, whose headers must never reach the wasm compiler.
find_path(FC_CGLM_DIR cglm/cglm.h
  PATHS /usr/include /usr/local/include /opt/homebrew/include
    "$ENV{HOME}/.cache/flatcollide/cglm/usr/include" # Where scripts/build.mjs unpacks it.
  NO_CMAKE_FIND_ROOT_PATH
  DOC "The folder that holds cglm/cglm.h")

set(cglm_parent "${FC_CGLM_DIR}")
if(NOT FC_CGLM_DIR)
  include(FetchContent)
  # Only the headers are used: SOURCE_SUBDIR keeps cglm's own CMake project out of the build.
  FetchContent_Declare(cglm
    GIT_REPOSITORY https://github.com/recp/cglm.git
    GIT_TAG v0.8.8
    GIT_SHALLOW TRUE
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(cglm)
  set(cglm_parent "${cglm_SOURCE_DIR}/include")
endif()

set(FC_CGLM_INCLUDE "${PROJECT_BINARY_DIR}/cglm")
file(COPY "${cglm_parent}/cglm" DESTINATION "${FC_CGLM_INCLUDE}")
