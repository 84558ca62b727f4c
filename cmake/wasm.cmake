# Links flatcollide-3d.wasm and flatcollide-2d.wasm. scripts/build.mjs then trims their exports and
# runs wasm-opt, in that order, so that what Emscripten exports for its JS runtime is dropped whole.
set(CMAKE_C_FLAGS_RELEASE "-DNDEBUG")
set(wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)

function(fc_add_module module stack initial_memory)
  add_executable(${module} ${ARGN})
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
  target_link_options(${module} PRIVATE
    ${wasm_features}
    -O1 # Links the release C library, without running wasm-opt.
    --no-entry
    --profiling-funcs
    -sSTANDALONE_WASM
    -sWASM_BIGINT
    -sALLOW_MEMORY_GROWTH
    -sMALLOC=none # See wasm_allocator.c.
    -sTOTAL_STACK=${stack}
    -sINITIAL_MEMORY=${initial_memory}
    -sMAXIMUM_MEMORY=2GB)
endfunction()

# The sources that a frame, a step or a batch of rays spends its time in. The rest are built for
# size alone, with inlining left to the compiler. 3D has room to count more of them as hot.
set(hot_2d
  "base/" "bodies/" "broad/([a-z_]+[.]c|sap/|cells/cell_set|cluster/cluster_pairs)" "collide/"
  "narrow/(kernels|general|narrow|convex|manifold|axis_cache)"
  "dynamics/(bodies|color|rows|solver|step|substep|warm_start)" "query/search_rays"
  "shapes/(body|kind|hull/support)" "motion/store" "api/motion")
set(hot_3d ${hot_2d}
  "broad/" "narrow/" "motion/" "dynamics/" "query/(ray|search|index)" "shapes/level/")

foreach(dim 3 2)
  list(JOIN hot_${dim}d "|" hot_pattern)
  foreach(source ${FC_SOURCES})
    if(NOT source MATCHES "/src/(${hot_pattern})")
      set(in_dim "$<STREQUAL:$<TARGET_PROPERTY:NAME>,flatcollide_${dim}d>")
      set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
        "$<${in_dim}:-Oz>" "$<${in_dim}:-DFC_COLD>")
    endif()
  endforeach()

  fc_add_dimension(${dim})
  # The kernels ask for their inlining and unrolling (FC_INLINE, FC_UNROLL), so -O3 only adds size.
  target_compile_options(flatcollide_${dim}d PRIVATE -Os ${wasm_features})
  fc_add_module(flatcollide-${dim}d 256KB 384KB
    cmake/wasm_allocator.c $<TARGET_OBJECTS:flatcollide_${dim}d>)
  target_compile_options(flatcollide-${dim}d PRIVATE -Oz)
endforeach()

# The small modules that turn the two above into text, and back.
function(fc_add_coder format initial_memory)
  foreach(module ${format}-encoder ${format}-decoder)
    fc_add_module(${module} 16KB ${initial_memory} scripts/inline/${format}_coder.c)
    target_compile_options(${module} PRIVATE -Os -mnontrapping-fptoint)
  endforeach()
  target_compile_definitions(${format}-encoder PRIVATE FC_ENCODER)
endfunction()

fc_add_coder(quick 64KB)
fc_add_coder(dense 8256KB)
