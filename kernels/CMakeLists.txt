target_include_directories(sluice PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/blas/include>)
target_sources(sluice PRIVATE
    blas/gemm.c blas/gemm_model.c blas/gemm_plan.c blas/gemm_pointers.c blas/gemm_task.c
    blas/host_blas.c)
target_compile_definitions(sluice PRIVATE SLUICE_HAVE_CUDA=$<BOOL:${SLUICE_HAVE_CUDA}>)

# OpenBLAS and cuBLAS are loaded at run time, through the library's run path.
target_include_directories(sluice SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})
set(blas_folders ${OPENBLAS_LIBRARY_DIRS})
if(SLUICE_HAVE_CUDA)
    target_sources(sluice PRIVATE blas/card_blas.c)
    get_target_property(cublas_file CUDA::cublas IMPORTED_LOCATION)
    cmake_path(GET cublas_file PARENT_PATH cublas_folder)
    list(APPEND blas_folders ${cublas_folder})
endif()
set_property(TARGET sluice APPEND PROPERTY BUILD_RPATH ${blas_folders})
