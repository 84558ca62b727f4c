# Links flatcollide-3d.wasm and flatcollide-2d.wasm. scripts/build.mjs then trims their exports and
# runs wasm-opt, in that order, so that what Emscripten exports for its JS runtime is dropped whole.
set(CMAKE_C_FLAGS_RELEASE "-DNDEBUG")
set(wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)

foreach(dim 3 2)
  fc_add_dimension(${dim})
  target_compile_options(flatcollide_${dim}d PRIVATE -O3 ${wasm_features})

  set(module flatcollide-${dim}d)
  add_executable(${module} cmake/standalone.c $<TARGET_OBJECTS:flatcollide_${dim}d>)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
  target_link_options(${module} PRIVATE
    ${wasm_features}
    -O1 # Links the release C library, without running wasm-opt.
    --no-entry
    --profiling-funcs
    -sSTANDALONE_WASM
    -sWASM_BIGINT
    -sALLOW_MEMORY_GROWTH # A standalone module grows by just the 64 kB pages that it needs.
    -sABORTING_MALLOC=0
    -sTOTAL_STACK=256KB
    -sINITIAL_MEMORY=384KB
    -sMAXIMUM_MEMORY=2GB)
endforeach()
