find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)

# The tests write their own inputs with HDF5.
add_library(sluice_hdf5 INTERFACE)
target_include_directories(sluice_hdf5 SYSTEM INTERFACE ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(sluice_hdf5 INTERFACE ${HDF5_C_LIBRARIES})

# The programs link this too.
add_library(sluice_escape STATIC escape/escape.c escape/text_stream.c)
set_target_properties(sluice_escape PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sluice_escape PUBLIC escape)
sluice_strict_warnings(sluice_escape)

add_library(sluice_datasets SHARED
    attributes.c boxes.c catalogue.c chunk_filters.c chunk_locator.c chunk_reader.c claims.c
    convert.c external.c field.c file_stream.c fill.c generate.c hdf5_access.c input.c input_file.c
    inspect.c listing.c lzf.c matlab.c netcdf.c new_file.c source.c
    stored_strings.c stored_type.c text.c xdmf.c
    output/arrays.c output/csr_chunks.c output/csr_spools.c output/csr_writer.c output/locating.c
    output/objects.c output/output.c output/sharing.c output/values.c
    phantom/anatomy.c phantom/truth.c phantom/voxels.c
    results/csr_reader.c results/reader.c)
add_library(Sluice::datasets ALIAS sluice_datasets)
set_target_properties(sluice_datasets PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(sluice_datasets
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sluice_datasets
    PUBLIC sluice
    PRIVATE sluice_hdf5 PkgConfig::LIBDEFLATE OpenMP::OpenMP_C Threads::Threads m
        ${CMAKE_DL_LIBS})
sluice_strict_warnings(sluice_datasets)
target_link_libraries(sluice_datasets PRIVATE sluice_common sluice_escape)
add_subdirectory(tables)
add_subdirectory(images)
add_subdirectory(diffusion)
