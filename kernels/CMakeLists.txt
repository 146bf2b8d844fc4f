target_include_directories(sluice PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/blas/include>)
target_include_directories(sluice_common INTERFACE common)
target_sources(sluice PRIVATE
    blas/cholesky.c blas/lu.c blas/product.c blas/rearrange.c blas/triangular.c blas/work.c
    blas/calls/arrays.c blas/calls/pointers.c blas/calls/signature.c blas/calls/stages.c
    blas/calls/typed.c
    blas/int8/bodies.c blas/int8/guard.c blas/int8/host_dots.c blas/int8/int8.c blas/int8/moduli.c
    blas/int8/on_host.c
    blas/plan/gemm_model.c blas/plan/gemm_plan.c blas/plan/gemm_problem.c blas/plan/survey.c
    blas/plan/sweep_plan.c
    blas/tile/body.c blas/tile/host_blas.c blas/tile/host_loops.c blas/tile/task.c
    blas/verify/bodies.c blas/verify/on_host.c blas/verify/verify.c
    parameters/parameters.c)
target_compile_definitions(sluice PRIVATE SLUICE_HAVE_CUDA=$<BOOL:${SLUICE_HAVE_CUDA}>
    SLUICE_HAS_OLD_CUSOLVER=$<STREQUAL:${CUDAToolkit_VERSION_MAJOR},12>)

# OpenBLAS, cuBLAS and cuSOLVER are loaded at run time, through the library's run path.
set(blas_folders ${OPENBLAS_LIBRARY_DIRS})
if(SLUICE_HAVE_CUDA)
    target_sources(sluice PRIVATE
        blas/int8/card_dots.c blas/int8/on_card.cu
        blas/tile/card_blas.c blas/tile/card_kernels.cu blas/tile/card_solver.c
        blas/verify/on_card.cu)
    sluice_link_as_c(sluice)
    foreach(library CUDA::cublas CUDA::cusolver)
        get_target_property(file ${library} IMPORTED_LOCATION)
        cmake_path(GET file PARENT_PATH folder)
        list(APPEND blas_folders ${folder})
    endforeach()
else()
    target_sources(sluice PRIVATE blas/tile/no_card.c)
endif()
set_property(TARGET sluice APPEND PROPERTY BUILD_RPATH ${blas_folders})

if(SLUICE_GRIDS OR SLUICE_CONNECTOME OR SLUICE_TISSUE OR SLUICE_PROGRAMS)
    add_subdirectory(common)
endif()
if(SLUICE_TISSUE OR SLUICE_PROGRAMS)
    add_subdirectory(tissue)
endif()
if(SLUICE_CONNECTOME OR SLUICE_PROGRAMS)
    add_subdirectory(connectome)
endif()
if(SLUICE_GRIDS OR SLUICE_PROGRAMS)
    add_subdirectory(grid)
    add_subdirectory(fft)
    add_subdirectory(poisson)
    add_subdirectory(flow)
endif()
