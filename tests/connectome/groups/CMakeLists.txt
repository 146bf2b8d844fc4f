sluice_test_program(test_groups cohorts.c exact.c limits.c main.c reference.c rig.c)
target_link_libraries(test_groups PRIVATE sluice_connectome)
sluice_test_on_devices(test_groups connectome)
