sluice_test_program(test_parcels limits.c main.c masks.c results.c rig.c)
target_link_libraries(test_parcels PRIVATE sluice_connectome)
sluice_test_on_devices(test_parcels connectome)
