set(bin ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${bin})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${bin})
set(system /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
foreach(script reference_testers.sh cross_check.py cross_check.R cross_check.m)
    configure_file(${script} ${bin}/${script} COPYONLY)
endforeach()

# The clients: one program, linked in each of the ways that users have.
foreach(bits 32 64)
    add_library(dropin_steps${bits} OBJECT client.c)
    target_compile_definitions(dropin_steps${bits} PUBLIC INTEGER_BITS=${bits})
    target_link_libraries(dropin_steps${bits} PUBLIC Threads::Threads m)
    set_target_properties(dropin_steps${bits} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()

add_library(dropin_mock_card SHARED mock_card.c)
target_link_libraries(dropin_mock_card PRIVATE sluice ${CMAKE_DL_LIBS})
sluice_dropin(sluice_blas_on_mock 32 dropin_mock_card)

function(dropin_client name)
    add_executable(${name} client_main.c)
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()
dropin_client(dropin_client dropin_steps32 sluice_blas)
dropin_client(dropin_client64 dropin_steps64 sluice_blas64)
dropin_client(dropin_client_on_mock dropin_steps32 sluice_blas_on_mock)
dropin_client(dropin_client_with_handlers dropin_steps32 sluice_blas)
target_compile_definitions(dropin_client_with_handlers PRIVATE OWN_HANDLERS)

add_executable(dropin_module_loader module_loader.c)
target_link_libraries(dropin_module_loader PRIVATE ${CMAKE_DL_LIBS})
add_library(module_blas SHARED empty.c)
function(dropin_module name)
    add_library(${name} MODULE empty.c)
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_link_options(${name} PRIVATE LINKER:--no-as-needed,--enable-new-dtags)
endfunction()
dropin_module(dropin_module dropin_steps32 module_blas)
dropin_module(dropin_module64 dropin_steps64 module_blas)
dropin_module(dropin_openblas_module dropin_steps32 PkgConfig::OPENBLAS)

add_library(row_major_flag SHARED row_major_flag.c)

# The tests, which run those.
add_library(test_dropin_rig STATIC rig.c ../apps/support/checks.c ../apps/support/shell.c)
target_include_directories(test_dropin_rig PUBLIC ../apps/support)
target_link_libraries(test_dropin_rig PUBLIC test_support PkgConfig::JANSSON)
add_custom_target(dropin_tests)
add_dependencies(dropin_tests dropin_client dropin_client64 dropin_client_on_mock
    dropin_client_with_handlers dropin_module_loader dropin_module dropin_module64
    dropin_openblas_module row_major_flag)
foreach(name choosing defaults devices forced hosts languages reentry with_card)
    sluice_test_program(test_dropin_${name} ${name}.c)
    target_link_libraries(test_dropin_${name} PRIVATE test_dropin_rig)
    add_dependencies(dropin_tests test_dropin_${name})
endforeach()
target_sources(test_dropin_choosing PRIVATE ${PROJECT_SOURCE_DIR}/dropin/choice.c)
target_include_directories(test_dropin_choosing PRIVATE ${PROJECT_SOURCE_DIR}/dropin)
target_link_libraries(test_dropin_choosing PRIVATE sluice_common Threads::Threads)

foreach(name choosing defaults with_card)
    sluice_test(dropin.${name} dropin test_dropin_${name})
endforeach()
foreach(devices cpu sim,sim,cpu cuda:0)
    sluice_test(dropin.forced.${devices} dropin test_dropin_forced ${devices})
endforeach()

sluice_test(dropin.host.reference dropin test_dropin_hosts ${system}/blas/libblas.so.3 32)
sluice_test(dropin.host.blis dropin test_dropin_hosts ${system}/libblis.so.4 32)
sluice_test(dropin.host.openblas64 dropin test_dropin_hosts ${system}/libopenblas64.so.0 64)

if(EXISTS ${system}/blas/libblas.so.3 AND EXISTS ${system}/lapack/liblapack.so.3)
    add_library(dropin_mock_openblas SHARED mock_openblas.c)
    target_link_libraries(dropin_mock_openblas PRIVATE
        ${system}/blas/libblas.so.3 ${system}/lapack/liblapack.so.3)
    target_link_options(dropin_mock_openblas PRIVATE LINKER:--no-as-needed)
    set_target_properties(dropin_mock_openblas PROPERTIES
        OUTPUT_NAME openblas SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${bin}/mock_openblas)
    add_dependencies(dropin_tests dropin_mock_openblas)
    foreach(devices cpu sim)
        sluice_test(dropin.reentry.${devices} dropin test_dropin_reentry ${devices})
    endforeach()
endif()

foreach(devices cpu sim cuda:0)
    sluice_test(dropin.blas_testers.${devices} dropin
        ${bin}/reference_testers.sh blas ${devices})
    sluice_test(dropin.lapack_testers.${devices} dropin
        env "SIZES=0 1 3 10" ${bin}/reference_testers.sh lapack ${devices})
endforeach()

# dropin_language(NAME PROBE COMMAND CALL...)
function(dropin_language name)
    foreach(devices sim cuda:0)
        sluice_test(dropin.${name}.${devices} dropin test_dropin_languages ${devices} ${ARGN})
    endforeach()
endfunction()

dropin_language(debian_numpy "/usr/bin/python3 -c 'import numpy'"
    "/usr/bin/python3 $HERE/cross_check.py" cblas_sgemm cblas_zgemm cblas_dsyrk zpotrf_ dgetrf_)
dropin_language(r "command -v Rscript" "Rscript $HERE/cross_check.R"
    dgemm_ zgemm_ dsyrk_ dtrsm_ dpotrf_ dgetrf_)
dropin_language(octave "command -v octave-cli" "octave-cli --no-history $HERE/cross_check.m"
    dgemm_ sgemm_ dsyrk_ zherk_ dpotrf_ dgetrf_)

# .ci/run makes these environments.
set(python ${PROJECT_BINARY_DIR}/wheels/numpy1/bin/python)
dropin_language(numpy1_wheels "test -x ${python}" "${python} $HERE/cross_check.py scipy"
    cblas_dgemm64_ cblas_csyrk64_ dpotrf_64_ zgetrf_64_ zgemm_ dsymm_ ctrsm_ sgetrf_)
set(python ${PROJECT_BINARY_DIR}/wheels/numpy2/bin/python)
dropin_language(numpy2_wheels "test -x ${python}" "${python} $HERE/cross_check.py scipy"
    scipy_cblas_dgemm64_ scipy_cblas_csyrk64_ scipy_dpotrf_64_ scipy_zgetrf_64_ scipy_zgemm_
    scipy_dsymm_ scipy_ctrsm_ scipy_sgetrf_)
