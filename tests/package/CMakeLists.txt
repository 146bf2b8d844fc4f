# Each script uses this build as a user's project would, in a folder of its own under TMPDIR.
set(fortran_compiler "")
if(SLUICE_HAVE_FORTRAN)
    set(fortran_compiler ${CMAKE_Fortran_COMPILER})
endif()
set(nvcc "")
if(SLUICE_HAVE_CUDA)
    set(nvcc ${CMAKE_CUDA_COMPILER})
endif()

foreach(name bindings consumers debian exports fetch_content headers)
    sluice_test(package.${name} package env
        SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND}
        CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER} FC=${fortran_compiler}
        NVCC=${nvcc} LIBDIR=${CMAKE_INSTALL_LIBDIR} MPICC=${MPI_C_COMPILER}
        SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE} SCALAPACK=${SCALAPACK_LIBRARY}
        bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
    # An install rewrites the build's install_manifest.txt.
    set_tests_properties(package.${name} PROPERTIES RESOURCE_LOCK install)
endforeach()
