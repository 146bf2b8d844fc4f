add_library(test_datasets_support STATIC support/fixtures.c support/reading.c support/sparse_matrix.c)
target_include_directories(test_datasets_support PUBLIC support)
target_link_libraries(test_datasets_support PUBLIC test_support sluice_datasets sluice_hdf5)

function(datasets_test_program name)
    sluice_test_program(test_datasets_${name} ${name}.c)
    target_link_libraries(test_datasets_${name} PRIVATE test_datasets_support)
endfunction()

foreach(name
    complex confounds conventions copy damage external generate layouts lzf names outputs parts
    phantom samples sparse table_samples tables temporaries types xdmf)
    datasets_test_program(${name})
    sluice_test(datasets.${name} datasets test_datasets_${name})
endforeach()
target_link_libraries(test_datasets_lzf PRIVATE ${CMAKE_DL_LIBS})

datasets_test_program(gemm)
foreach(devices cpu sim,sim,cpu cuda:0)
    sluice_test(datasets.gemm.${devices} datasets test_datasets_gemm ${devices})
endforeach()

if(TARGET sluice_mpi)
    datasets_test_program(ranks)
    target_link_libraries(test_datasets_ranks PRIVATE test_ranks_support)
    sluice_test_on_ranks(test_datasets_ranks datasets RANKS 2 3 5)
endif()
