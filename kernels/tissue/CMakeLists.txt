add_library(sluice_tissue SHARED)
set_target_properties(sluice_tissue PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(sluice_tissue
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sluice_tissue PUBLIC sluice PRIVATE sluice_kernel_parts)
# The same bits on every device. With traps, a loop that chooses between values is not vectorised.
target_compile_options(sluice_tissue PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-trapping-math;-fno-math-errno>"
    $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
sluice_strict_warnings(sluice_tissue)
sluice_link_as_c(sluice_tissue)

# sluice_tissue_sources(FILE...) adds them, but for .cu files in a build without CUDA.
function(sluice_tissue_sources)
    if(NOT SLUICE_HAVE_CUDA)
        list(FILTER ARGN EXCLUDE REGEX "\\.cu$")
    endif()
    target_sources(sluice_tissue PRIVATE ${ARGN})
endfunction()

sluice_tissue_sources(ensemble.c names.c plan.c setup.c slabs.c world.c)
add_subdirectory(model)
add_subdirectory(fields)
add_subdirectory(diffusion)
add_subdirectory(tick)
