sluice_test_program(test_fibres accuracy.c limits.c main.c voxels.c)
target_link_libraries(test_fibres PRIVATE sluice_connectome m)
sluice_test_on_devices(test_fibres connectome)
