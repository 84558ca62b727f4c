# Links each dimension's wasm modules. scripts/build.mjs then trims their exports and runs wasm-opt,
# in that order, so that what Emscripten exports for its JS runtime is dropped whole.
set(CMAKE_C_FLAGS_RELEASE "-DNDEBUG")
set(wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
# One level for every file. The kernels ask for their own inlining and unrolling (FC_INLINE, FC_UNROLL).
add_compile_options(-Os ${wasm_features})

function(fc_add_module module)
  add_executable(${module} cmake/wasm_heap.c ${ARGN})
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
  target_link_options(${module} PRIVATE
    ${wasm_features}
    -O1 # Links the release C library, without running wasm-opt.
    --no-entry
    --profiling-funcs
    -sSTANDALONE_WASM
    -sWASM_BIGINT
    -sALLOW_MEMORY_GROWTH
    -sMALLOC=emmalloc
    -Wl,--wrap=emscripten_resize_heap # See wasm_heap.c.
    -sTOTAL_STACK=256KB
    -sINITIAL_MEMORY=384KB
    -sMAXIMUM_MEMORY=2GB)
endfunction()

# What the core modules leave out: folders, and single files. That the rest links, with the stand-ins
# of src/core/, shows that detection depends on none of this.
set(not_in_core
  ccd/ character/ debug/ dynamics/ query/ snapshot/
  base/checksum.c bodies/originals.c bodies/table.c shapes/fingerprint.c api/snapshots.c
  bodies/disabled_pairs.c broad/cells/ broad/cluster/ broad/bvh_method.c broad/methods.c
  collide/one_way.c
  base/threads.c broad/sap/parallel.c narrow/parallel.c api/threads.c
  narrow/level/ shapes/level/ shapes/mass.c
  api/character.c api/clusters.c api/debug.c api/filters.c api/forces.c api/level_shapes.c api/queries.c api/step.c)
foreach(path ${not_in_core})
  if(NOT EXISTS "${PROJECT_SOURCE_DIR}/src/${path}")
    message(FATAL_ERROR "src/${path} has moved: update not_in_core in cmake/wasm.cmake.")
  endif()
endforeach()
list(JOIN not_in_core "|" not_in_core)

foreach(dim 3 2)
  fc_add_dimension(${dim})
  set(objects $<TARGET_OBJECTS:flatcollide_${dim}d>)
  fc_add_module(flatcollide-${dim}d ${objects})

  # The very same objects, so the very same bits.
  fc_add_module(flatcollide-${dim}d-core
    ${FC_STAND_INS} "$<FILTER:${objects},EXCLUDE,[.]dir[./]+src/(${not_in_core})>")
  fc_set_dimension(flatcollide-${dim}d-core ${dim})

  # And once more. Only the two files named here use atomics, and the rest has no global state to
  # guard, so the linker need not ask that all were compiled for threads.
  set(threads flatcollide-${dim}d-threads)
  fc_add_module(${threads} cmake/wasm_threads.c ${FC_POOL} ${objects})
  fc_set_dimension(${threads} ${dim})
  target_compile_options(${threads} PRIVATE -matomics -mmutable-globals)
  target_link_options(${threads} PRIVATE
    -Wl,--shared-memory,--import-memory,--no-check-features
    -Wl,--export=__stack_pointer # Each worker sets its own.
    -Wl,--wrap=fc_hook_alloc,--wrap=fc_hook_free
    -sERROR_ON_UNDEFINED_SYMBOLS=0) # For the imports; scripts/lib/wasm.mjs checks them.
endforeach()
