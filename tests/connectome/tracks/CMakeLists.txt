sluice_test_program(test_tracks field.c tracks.c)
target_link_libraries(test_tracks PRIVATE sluice_connectome)
sluice_test_on_devices(test_tracks connectome)
