# One static library that holds both dimensions, its install rules, and the C tests and examples.
include(GNUInstallDirs)

set(is_top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(is_top_level ON)
endif()
option(FC_TESTS "Build the C tests and examples" ${is_top_level})
option(FC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FC_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(FC_FUZZ "Build the libFuzzer programs of tests/fuzz, with the sanitizers; needs clang" OFF)

if(FC_SANITIZE OR FC_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG)
  add_link_options(${sanitizers})
elseif(FC_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -UNDEBUG)
  add_link_options(-fsanitize=thread)
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/src/*.h" "${PROJECT_SOURCE_DIR}/include/*.h")

foreach(dim 3 2)
  # The stamp lets the header keep its date, and the objects stay built, while no name changes.
  set(names "${PROJECT_BINARY_DIR}/internal_names_${dim}d.h")
  add_custom_command(OUTPUT "${names}.stamp" BYPRODUCTS "${names}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DDIM=${dim} "-DOUTPUT=${names}"
            -P "${CMAKE_CURRENT_LIST_DIR}/internal_names.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch "${names}.stamp"
    DEPENDS ${headers} "${CMAKE_CURRENT_LIST_DIR}/internal_names.cmake"
    VERBATIM)
  add_custom_target(flatcollide_names_${dim}d DEPENDS "${names}.stamp")

  fc_add_dimension(${dim})
  add_dependencies(flatcollide_${dim}d flatcollide_names_${dim}d)
  target_compile_options(flatcollide_${dim}d PRIVATE -include "${names}")
  set_target_properties(flatcollide_${dim}d PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(FC_FUZZ)
    # Edges only. Traced comparisons and stack depths hold addresses, and a seed would not replay.
    target_compile_options(flatcollide_${dim}d PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endforeach()

add_library(flatcollide STATIC $<TARGET_OBJECTS:flatcollide_3d> $<TARGET_OBJECTS:flatcollide_2d>)
add_library(flatcollide::flatcollide ALIAS flatcollide)
target_include_directories(flatcollide PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(flatcollide PUBLIC m)

install(TARGETS flatcollide EXPORT flatcollide)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT flatcollide FILE flatcollide-config.cmake NAMESPACE flatcollide::
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/flatcollide")

if(FC_TESTS)
  enable_testing()
  file(GLOB programs CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/tests/native/*.c" "${PROJECT_SOURCE_DIR}/docs/examples/*.c")
  foreach(source ${programs})
    get_filename_component(program "${source}" NAME_WE)
    add_executable(${program} "${source}")
    target_compile_options(${program} PRIVATE -Wall -Wextra -UNDEBUG)
    target_link_libraries(${program} PRIVATE flatcollide)
    # A test named for a dimension may call that dimension's internal functions.
    if(source MATCHES "tests/native/[^/]*_([23])d\\.c$")
      target_compile_definitions(${program} PRIVATE FC_DIM=${CMAKE_MATCH_1})
      target_include_directories(${program} PRIVATE src)
      target_include_directories(${program} SYSTEM PRIVATE "${FC_CGLM_INCLUDE}")
      target_compile_options(${program} PRIVATE
        -include "${PROJECT_BINARY_DIR}/internal_names_${CMAKE_MATCH_1}d.h")
    endif()
    add_test(NAME ${program} COMMAND ${program})
    set_tests_properties(${program} PROPERTIES TIMEOUT 600)
  endforeach()

  find_package(Threads REQUIRED)
  target_sources(threads PRIVATE ${FC_POOL})
  target_include_directories(threads PRIVATE src)
  target_link_libraries(threads PRIVATE Threads::Threads)
endif()

if(FC_FUZZ)
  foreach(group hulls levels pairs snapshots)
    add_executable(fuzz_${group} tests/fuzz/${group}.c tests/fuzz/input.c tests/fuzz/probe.c)
    target_compile_options(fuzz_${group} PRIVATE -Wall -Wextra)
    target_link_options(fuzz_${group} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${group} PRIVATE flatcollide)
  endforeach()
endif()
