add_library(sluice_connectome SHARED sparse/entries.c sparse/outflow.c teams/clear.c)
set_target_properties(sluice_connectome PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(sluice_connectome
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sluice_connectome PUBLIC sluice PRIVATE sluice_kernel_parts)
# With traps, a loop that chooses between two values is not vectorised.
target_compile_options(sluice_connectome
    PRIVATE "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno>")
sluice_strict_warnings(sluice_connectome)
sluice_link_as_c(sluice_connectome)

# sluice_connectome_sources(FILE...) adds them with this folder's on_host.c and on_card.cu.
function(sluice_connectome_sources)
    target_sources(sluice_connectome PRIVATE ${ARGN} on_host.c)
    if(SLUICE_HAVE_CUDA)
        target_sources(sluice_connectome PRIVATE on_card.cu)
    endif()
endfunction()

add_subdirectory(series)
add_subdirectory(pairs)
add_subdirectory(regions)
add_subdirectory(fibres)
add_subdirectory(tracks)
add_subdirectory(parcels)
add_subdirectory(groups)
add_subdirectory(live)
