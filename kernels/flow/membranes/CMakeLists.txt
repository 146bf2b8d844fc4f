# A library of objects, so that tests can reach what libsluice_grids does not export.
add_library(sluice_membranes OBJECT
    hull.c model.c near_pairs.c packing.c places.c seeding.c shapes.c space.c surface.c tasks.c
    on_host.c $<$<BOOL:${SLUICE_HAVE_CUDA}>:on_card.cu>)
set_target_properties(sluice_membranes PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sluice_membranes PUBLIC ../include)
target_compile_options(sluice_membranes
    PRIVATE "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno>")
target_link_libraries(sluice_membranes PUBLIC sluice_kernel_parts)
sluice_strict_warnings(sluice_membranes)
target_sources(sluice_grids PRIVATE $<TARGET_OBJECTS:sluice_membranes>)
