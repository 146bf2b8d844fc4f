find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(PACKERS REQUIRED IMPORTED_TARGET libisal zlib)
set(source ${PROJECT_SOURCE_DIR}/datasets/images)
sluice_test_program(test_images
    cifti.c damage.c deflating.c headers.c inflating.c main.c overlays.c rows.c volumes.c writing.c
    ${source}/byte_stream.c ${source}/deflating_team.c ${source}/inflater.c
    ${source}/inflating_team.c)
target_include_directories(test_images PRIVATE ${source} ${PROJECT_SOURCE_DIR}/datasets)
target_include_directories(test_images SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(test_images PRIVATE
    test_datasets_support sluice_common PkgConfig::PACKERS OpenMP::OpenMP_C)
foreach(devices cpu sim,sim,cpu)
    sluice_test(images.${devices} images test_images ${devices})
endforeach()

# .ci/run makes this environment.
set(python ${PROJECT_BINARY_DIR}/wheels/numpy2/bin/python)
foreach(group Imports Exports Workbench)
    sluice_test(images.cross_check.${group} images
        sh -c "test -x \"$0\" || exit 77 && exec \"$0\" \"$@\"" ${python} -B
        ${CMAKE_CURRENT_SOURCE_DIR}/cross_check.py $<TARGET_FILE:sluice_program> ${group})
endforeach()
