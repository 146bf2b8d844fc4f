# All that links MPI is here. The programs load libsluice_mpi only when a launcher has started them.
add_library(sluice_mpi SHARED communicator.c requests.c world.c)
set_target_properties(sluice_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(sluice_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sluice_mpi PUBLIC sluice PRIVATE sluice_common MPI::MPI_C)
sluice_strict_warnings(sluice_mpi)

find_package(OpenMP COMPONENTS C)
if(SCALAPACK_LIBRARY AND OpenMP_C_FOUND)
    add_subdirectory(scalapack)
endif()
