pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
# nifti_clib has no pkg-config module, and Debian's CMake package names files that it lacks.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

target_sources(sluice_datasets PRIVATE
    byte_stream.c cifti_describe.c cifti_read.c cifti_write.c deflating_team.c gather.c grid.c
    hdf5_image.c image.c inflater.c inflating_team.c matching.c nifti_read.c nifti_write.c
    overlay.c reversal.c rows.c run_reader.c space.c space_file.c values.c writing.c)
target_include_directories(sluice_datasets SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(sluice_datasets PRIVATE
    ${NIFTI_LIBRARY} PkgConfig::ISAL PkgConfig::LIBXML2 PkgConfig::ZLIB)
