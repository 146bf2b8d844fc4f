# What the libraries with kernels of their own share.
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(sluice_kernel_parts STATIC crew_choice.c host_team.c teams/teams.c)
set_target_properties(sluice_kernel_parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sluice_kernel_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_definitions(sluice_kernel_parts PUBLIC SLUICE_HAVE_CUDA=$<BOOL:${SLUICE_HAVE_CUDA}>)
target_link_libraries(sluice_kernel_parts
    PUBLIC sluice sluice_common OpenMP::OpenMP_C Threads::Threads m)
sluice_strict_warnings(sluice_kernel_parts)
if(SLUICE_HAVE_CUDA)
    target_link_libraries(sluice_kernel_parts PUBLIC CUDA::cudart_static)
endif()
