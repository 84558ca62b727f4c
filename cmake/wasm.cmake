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
    -sALLOW_MEMORY_GROWTH # A standalone module grows by just the 64 kB pages that it needs.
    -sABORTING_MALLOC=0
    -sTOTAL_STACK=${stack}
    -sINITIAL_MEMORY=${initial_memory}
    -sMAXIMUM_MEMORY=2GB)
endfunction()

foreach(dim 3 2)
  fc_add_dimension(${dim})
  # Loops that gain from unrolling ask for it with FC_UNROLL; for the rest it only adds size.
  target_compile_options(flatcollide_${dim}d PRIVATE -O3 -fno-unroll-loops ${wasm_features})
  fc_add_module(flatcollide-${dim}d 256KB 384KB
    cmake/standalone.c $<TARGET_OBJECTS:flatcollide_${dim}d>)
endforeach()

fc_add_module(inline-decoder 16KB 64KB cmake/standalone.c cmake/inline_decoder.c)
target_compile_options(inline-decoder PRIVATE -Os)
