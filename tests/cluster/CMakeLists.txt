sluice_test_program(test_ranks collectives.c)
target_link_libraries(test_ranks PRIVATE test_ranks_support)
sluice_test_on_ranks(test_ranks cluster RANKS 1 3)

sluice_test_program(test_node node.c)
target_link_libraries(test_node PRIVATE test_ranks_support machine_insides ${CMAKE_DL_LIBS})
set_target_properties(test_node PROPERTIES BUILD_RPATH "${OPENBLAS_LIBRARY_DIRS}")
sluice_test_on_ranks(test_node cluster RANKS 1 2 3 DEVICES sim)
sluice_test_on_ranks(test_node cluster RANKS 4 DEVICES cuda:0)
