sluice_test_program(test_ranks collectives.c)
target_link_libraries(test_ranks PRIVATE test_ranks_support)
sluice_test_on_ranks(test_ranks cluster RANKS 1 3)
