# `cpack` in the build folder makes a .deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sluice)
set(CPACK_PACKAGE_CONTACT "The Sluice developers" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tiled BLAS and task runtime for problems larger than a GPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Sluice streams tiles of matrices and other arrays through CPUs and GPUs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)

# dpkg-shlibdeps finds what is linked. What is loaded at run time has to be named.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0)
if(SLUICE_PROGRAMS)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS liblzf1)
endif()

set(suggested "")
set(shlibdeps_options "")
if(SLUICE_HAVE_CUDA)
    set(release ${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
    list(APPEND suggested libcublas-${release} libcusolver-${release})
    if(TARGET sluice_grids)
        list(APPEND suggested libcufft-${release})
    endif()

    # sluice-bench links cuBLAS. A shlibs line with no package keeps that out of Depends.
    file(WRITE ${generated}/shlibs.local
        "libcublas ${CUDAToolkit_VERSION_MAJOR}\nlibcublasLt ${CUDAToolkit_VERSION_MAJOR}\n")
    string(APPEND shlibdeps_options " \"-L${generated}/shlibs.local\"")
endif()

# Nothing on one machine loads the libraries that link MPI and ScaLAPACK.
if(TARGET sluice_mpi)
    foreach(library ${MPI_C_LIBRARIES} ${SCALAPACK_LIBRARY})
        file(REAL_PATH ${library} path)
        execute_process(COMMAND dpkg-query --search ${path} OUTPUT_VARIABLE owner ERROR_QUIET)
        if(owner MATCHES "^([^: ]+):")
            list(APPEND suggested ${CMAKE_MATCH_1})
            string(APPEND shlibdeps_options " -x${CMAKE_MATCH_1}")
        endif()
    endforeach()
endif()

list(REMOVE_DUPLICATES suggested)
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
set(CPACK_PROJECT_CONFIG_FILE ${generated}/shlibdeps.cmake)
file(WRITE ${CPACK_PROJECT_CONFIG_FILE}
    "set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps${shlibdeps_options})\n")

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build")
include(CPack)
