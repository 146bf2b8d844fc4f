# Sets MPI_C_FOUND, and SCALAPACK_LIBRARY if there is also a ScaLAPACK for that MPI.
if(SLUICE_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI 3.0 COMPONENTS C)
endif()
if(MPI_C_FOUND)
    # Debian names its ScaLAPACK after the MPI that it was built for.
    string(REGEX MATCH "openmpi|mpich" flavour "${MPI_C_LIBRARIES};${MPI_C_INCLUDE_DIRS}")
    find_library(SCALAPACK_LIBRARY NAMES scalapack-${flavour} scalapack)
endif()
