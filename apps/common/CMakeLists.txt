# What sluice and sluice-bench share.
add_library(sluice_app_common STATIC
    input_options.c launch.c launcher.c page.c parse.c program.c replaceable.c runtime_options.c
    side_thread.c text.c units.c watch.c)
target_include_directories(sluice_app_common PUBLIC . ${PROJECT_SOURCE_DIR}/cluster)
if(TARGET sluice_mpi)
    add_dependencies(sluice_app_common sluice_mpi)
    set_property(SOURCE launch.c PROPERTY COMPILE_DEFINITIONS SLUICE_HAS_MPI)
endif()
target_link_libraries(sluice_app_common
    PUBLIC sluice_datasets sluice_escape PkgConfig::JANSSON Threads::Threads m PRIVATE sluice_common)
sluice_strict_warnings(sluice_app_common)
