target_include_directories(sluice_grids PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
include_directories(include) # for the cell kernels, which are targets of their own
target_sources(sluice_grids PRIVATE checks.c flow.c plan.c)
add_subdirectory(fluid)
add_subdirectory(vessel)
add_subdirectory(membranes)
add_subdirectory(immersed)
