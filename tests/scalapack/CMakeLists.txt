sluice_test_program(test_pdgemm layouts.c)
target_link_libraries(test_pdgemm PRIVATE
    test_ranks_support sluice_common sluice_scalapack ${SCALAPACK_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(test_pdgemm PRIVATE SCALAPACK_LIBRARY="${SCALAPACK_LIBRARY}")
sluice_test_on_ranks(test_pdgemm cluster RANKS 1 2 3 4 5 6 DEVICES cpu)
sluice_test_on_ranks(test_pdgemm cluster RANKS 4 DEVICES sim,sim,cpu)
sluice_test_on_ranks(test_pdgemm cluster RANKS 1 4 DEVICES cuda:0)

if(SLUICE_SANITIZE) # other programs cannot load a sanitized library
    return()
endif()
string(REGEX REPLACE "lib(scalapack)-([a-z]+)\\.so$" "\\1/\\2-tests/PBLAS" testers ${SCALAPACK_LIBRARY})
function(pblas_test type ranks devices)
    sluice_test(scalapack.${type}pb3tst_${ranks}_${devices} cluster
        env SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/pblas_tester.sh
        $<TARGET_FILE:sluice_scalapack> ${testers} ${type} ${ranks} ${devices})
endfunction()
foreach(ranks RANGE 1 6)
    pblas_test(d ${ranks} auto)
endforeach()
pblas_test(s 4 sim)
pblas_test(d 4 cuda:0)
