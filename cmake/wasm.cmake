# Links each dimension's wasm modules. scripts/build.mjs then trims their exports and runs wasm-opt,
# in that order, so that what Emscripten exports for its JS runtime is dropped whole.
set(CMAKE_C_FLAGS_RELEASE "-DNDEBUG")
set(wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
# One level for every file. The kernels ask for their own inlining and unrolling (FC_INLINE, FC_UNROLL).
add_compile_options(-Os ${wasm_features})

function(fc_add_module module)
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
    -sMALLOC=dlmalloc
    -sTOTAL_STACK=256KB
    -sINITIAL_MEMORY=384KB
    -sMAXIMUM_MEMORY=2GB)
endfunction()

foreach(dim 3 2)
  fc_add_dimension(${dim})
  fc_add_module(flatcollide-${dim}d $<TARGET_OBJECTS:flatcollide_${dim}d>)
endforeach()
