# Apart from libsluice, so that a program that wants the BLAS alone needs no FFTW.
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)

add_library(sluice_grids SHARED
    host_walk.c kernel.c stages.c transform_cache.c transform_on_host.c)
set_target_properties(sluice_grids PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(sluice_grids
    PUBLIC sluice PRIVATE sluice_kernel_parts PkgConfig::FFTW Threads::Threads ${CMAKE_DL_LIBS})
sluice_strict_warnings(sluice_grids)
sluice_link_as_c(sluice_grids)

if(SLUICE_HAVE_CUDA)
    target_sources(sluice_grids PRIVATE card_sums.cu transform_on_card.c)
    get_target_property(cufft CUDA::cufft IMPORTED_LOCATION)
    cmake_path(GET cufft PARENT_PATH cufft_folder)
    set_property(TARGET sluice_grids APPEND PROPERTY BUILD_RPATH ${cufft_folder})
endif()

# sluice_cell_kernels(NAME [F64_ONLY]) compiles this folder's on_host.c and on_card.cu once for each
# precision.
function(sluice_cell_kernels name)
    cmake_parse_arguments(PARSE_ARGV 1 with F64_ONLY "" "")
    set(precisions 32 64)
    if(with_F64_ONLY)
        set(precisions 64)
    endif()
    foreach(bits ${precisions})
        set(target ${name}_cells_f${bits})
        add_library(${target} OBJECT on_host.c $<$<BOOL:${SLUICE_HAVE_CUDA}>:on_card.cu>)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_definitions(${target}
            PRIVATE REAL_BITS=${bits} F64_ONLY=$<BOOL:${with_F64_ONLY}>)
        # With traps, a loop that chooses between two values is not vectorised.
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-trapping-math>)
        target_link_libraries(${target} PRIVATE sluice_kernel_parts)
        sluice_strict_warnings(${target})
        target_sources(sluice_grids PRIVATE $<TARGET_OBJECTS:${target}>)
    endforeach()
endfunction()
