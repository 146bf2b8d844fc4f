cmake_minimum_required(VERSION 3.22)
project(Sluice VERSION 0.1.0 LANGUAGES C)

option(SLUICE_CUDA "Use the CUDA toolkit if there is one" ON)
option(SLUICE_PROGRAMS "Build the HDF5 library, sluice and sluice-bench" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_GRIDS "Build the FFT and Poisson library, which the programs need" ${SLUICE_PROGRAMS})
option(SLUICE_CONNECTOME "Build the connectivity library, which the programs need"
    ${SLUICE_PROGRAMS})
option(SLUICE_TISSUE "Build the wound-healing library, which the programs need" ${SLUICE_PROGRAMS})
option(SLUICE_MPI "Use MPI and ScaLAPACK if they are there" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_WERROR "Make warnings in the source, but not in the tests, errors" OFF)
set(SLUICE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Fortran.cmake)
include(cmake/Mpi.cmake)

add_library(sluice SHARED)
add_library(Sluice::sluice ALIAS sluice)
set_target_properties(sluice PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
sluice_strict_warnings(sluice)
sluice_link_as_c(sluice)
add_subdirectory(scheduler)
add_subdirectory(kernels)
add_subdirectory(dropin)

if(MPI_C_FOUND)
    add_subdirectory(cluster)
endif()

if(SLUICE_PROGRAMS)
    add_subdirectory(datasets)
    add_subdirectory(apps)
    add_subdirectory(bench)
endif()

if(SLUICE_HAVE_FORTRAN)
    add_subdirectory(fortran)
endif()

include(cmake/Install.cmake)

if(SLUICE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
