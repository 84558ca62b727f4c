# Builds the C pipeline: a static library with a native compiler, the wasm modules with Emscripten.
# See docs/building.md.
cmake_minimum_required(VERSION 3.18)
project(flatcollide VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

include(cmake/cglm.cmake)

file(GLOB_RECURSE FC_SOURCES CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*.c")
# src/core/ stands in for what the core modules leave out.
file(GLOB FC_STAND_INS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/core/*.c")
# src/pool/ is only for the modules that share their memory.
set(FC_POOL "${PROJECT_SOURCE_DIR}/src/pool/pool.c")
list(REMOVE_ITEM FC_SOURCES ${FC_STAND_INS} ${FC_POOL})

# Makes a target compile the library's sources for one dimension.
function(fc_set_dimension target dim)
  target_compile_definitions(${target} PRIVATE FC_DIM=${dim})
  target_include_directories(${target} PRIVATE src include)
  target_include_directories(${target} SYSTEM PRIVATE "${FC_CGLM_INCLUDE}")
  # A fused multiply-add rounds differently, which would make results depend on the compiler.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra)
endfunction()

# Adds the object library flatcollide_<dim>d: every source but those of the other dimension.
function(fc_add_dimension dim)
  math(EXPR other "5 - ${dim}")
  set(sources ${FC_SOURCES})
  list(FILTER sources EXCLUDE REGEX "_${other}d\\.c$")
  add_library(flatcollide_${dim}d OBJECT ${sources})
  fc_set_dimension(flatcollide_${dim}d ${dim})
endfunction()

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  include(cmake/native.cmake)
endif()
