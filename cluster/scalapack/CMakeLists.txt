add_library(sluice_scalapack SHARED
    entry_points.c gathering.c node_memory.c packing.c process.c product.c round.c routes.c
    ../requests.c)
set_target_properties(sluice_scalapack PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(sluice_scalapack
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sluice_scalapack PUBLIC sluice
    PRIVATE sluice_common sluice_dropin_common ${SCALAPACK_LIBRARY} MPI::MPI_C OpenMP::OpenMP_C
            ${CMAKE_DL_LIBS} m)
sluice_strict_warnings(sluice_scalapack)
