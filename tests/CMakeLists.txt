pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
set(SLUICE_SAMPLE_DATA ${PROJECT_SOURCE_DIR}/../shared/data
    CACHE PATH "Real sample files; the tests that need them skip without them")

add_library(test_support STATIC support/harness.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC sluice PkgConfig::CUNIT m)

# sluice_test_program(NAME SOURCE...) builds a CUnit program as tests/bin/NAME.
function(sluice_test_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support)
    sluice_link_as_c(${name})
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# sluice_test(NAME LABEL COMMAND...) registers a test that may skip with status 77.
function(sluice_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT SLUICE_SAMPLE_DATA=${SLUICE_SAMPLE_DATA})
endfunction()

# sluice_test_on_devices(PROGRAM LABEL) runs a program once for each list of devices.
function(sluice_test_on_devices program label)
    foreach(devices cpu sim sim,sim,cpu cuda:0 cuda:0,cuda:0,cpu)
        sluice_test(${program}_${devices} ${label} ${program} ${devices})
    endforeach()
endfunction()

if(TARGET sluice_mpi)
    add_library(test_ranks_support STATIC support/ranks_harness.c)
    target_link_libraries(test_ranks_support PUBLIC test_support sluice_mpi MPI::MPI_C)
endif()
# The command that starts N ranks is ${launch_ranks} N PROGRAM...
set(launch_ranks env SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/support/launch.sh)

# sluice_test_on_ranks(PROGRAM LABEL RANKS N... [DEVICES LIST]) runs a program on each count of ranks.
function(sluice_test_on_ranks program label)
    cmake_parse_arguments(PARSE_ARGV 2 on "" DEVICES RANKS)
    foreach(count ${on_RANKS})
        string(JOIN _ name ${program} ${count} ${on_DEVICES})
        sluice_test(${name} ${label} ${launch_ranks} ${count} $<TARGET_FILE:${program}> ${on_DEVICES})
    endforeach()
endfunction()

add_subdirectory(scheduler)
add_subdirectory(kernels)
add_subdirectory(dropin)
if(TARGET sluice_mpi)
    add_subdirectory(cluster)
endif()
if(TARGET sluice_scalapack)
    add_subdirectory(scalapack)
endif()
if(TARGET sluice_grids)
    add_subdirectory(fft)
    add_subdirectory(flow)
    add_subdirectory(immersed)
    add_subdirectory(membranes)
    add_subdirectory(poisson)
endif()
if(TARGET sluice_connectome)
    add_subdirectory(connectome)
endif()
if(TARGET sluice_tissue)
    add_subdirectory(tissue)
endif()
if(SLUICE_PROGRAMS)
    add_subdirectory(datasets)
    add_subdirectory(images)
    add_subdirectory(diffusion)
    add_subdirectory(fuzz)
    add_subdirectory(apps)
    add_subdirectory(bench)
    add_subdirectory(examples)
    if(NOT SLUICE_SANITIZE) # a sanitizer replaces the same functions
        add_subdirectory(faults)
    endif()
endif()
if(SLUICE_HAVE_FORTRAN)
    add_subdirectory(fortran)
endif()
if(NOT SLUICE_SANITIZE) # other programs cannot load a sanitized library
    add_subdirectory(package)
endif()
